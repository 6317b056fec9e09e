#include "analysis/catch_all.h"

#include <string.h>

/* What schedulers call a job that was given no name; the shells, interpreters and launchers that
 * lend srun their own; and sessions in which people do one thing after another. */
static const char *const whole_names[] = {UNNAMED_WORKLOAD,
                                          "wrap",
                                          "sbatch",
                                          "srun",
                                          "salloc",
                                          "allocation",
                                          "no-shell",
                                          "stdin",
                                          "qlogin",
                                          "qrlogin",
                                          "qrsh",
                                          "sh",
                                          "bash",
                                          "csh",
                                          "dash",
                                          "fish",
                                          "ksh",
                                          "tcsh",
                                          "zsh",
                                          "python",
                                          "python#",
                                          "python#.#",
                                          "ipython",
                                          "r",
                                          "rscript",
                                          "perl",
                                          "java",
                                          "julia",
                                          "env",
                                          "time",
                                          "mpirun",
                                          "mpiexec",
                                          "singularity",
                                          "apptainer",
                                          "interactive",
                                          "_interactive",
                                          "sinteractive",
                                          "interact",
                                          "idv#",
                                          "rstudio",
                                          "rstudio-server",
                                          "code-server",
                                          "vscode",
                                          "vscode-tunnel",
                                          NULL};

static const char *const portal_prefixes[] = {"sys/dashboard/", "ondemand/", "ood-", "ood_", NULL};

static gboolean is_whole_name(const char *name)
{
    char initial = g_ascii_tolower(name[0]);
    for (const char *const *word = whole_names; *word; word++)
        if (**word == initial && g_ascii_strcasecmp(*word, name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_portal_session(const char *name)
{
    char initial = g_ascii_tolower(name[0]);
    for (const char *const *prefix = portal_prefixes; *prefix; prefix++)
        if (**prefix == initial && g_ascii_strncasecmp(*prefix, name, strlen(*prefix)) == 0)
            return TRUE;
    return strpbrk(name, "jJ") && (strcasestr(name, "jupyter") || strcasestr(name, "jhub"));
}

gboolean catch_all_matches(const char *name)
{
    const char *program = name[0] == '/' ? strrchr(name, '/') + 1 : name;
    return is_whole_name(program) || is_portal_session(name);
}

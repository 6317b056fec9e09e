#include "analysis/catch_all.h"

#include <string.h>

#define CASE_BIT ('a' ^ 'A')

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

static guint32 length_bit(const char *name)
{
    return 1U << MIN(strlen(name), 31);
}

/* For each initial, the lengths of the whole names that start with it. */
static gpointer index_lengths(gpointer unused)
{
    (void)unused;
    static guint32 lengths[256];
    for (const char *const *word = whole_names; *word; word++) {
        lengths[(guchar) * *word] |= length_bit(*word);
        lengths[(guchar)g_ascii_toupper(**word)] |= length_bit(*word);
    }
    return lengths;
}

static gboolean is_whole_name(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    const guint32 *lengths = g_once(&once, index_lengths, NULL);
    if (!(lengths[(guchar)name[0]] & length_bit(name)))
        return FALSE;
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
    /* Two letters at once, because a match on one is too common for the processor to foresee. */
    for (; *name; name++) {
        int pair = ((guchar)name[0] | CASE_BIT) << 8 | (guchar)name[1] | CASE_BIT;
        if ((pair == ('j' << 8 | 'u') && g_ascii_strncasecmp(name, "jupyter", 7) == 0) ||
            (pair == ('j' << 8 | 'h') && g_ascii_strncasecmp(name, "jhub", 4) == 0))
            return TRUE;
    }
    return FALSE;
}

gboolean catch_all_matches(const char *name)
{
    const char *program = name[0] == '/' ? strrchr(name, '/') + 1 : name;
    return is_whole_name(program) || is_portal_session(name);
}

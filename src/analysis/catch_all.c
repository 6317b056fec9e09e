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

/* What the names that start with one character can be. */
typedef struct {
    guint32 lengths; /* of the whole names */
    gboolean has_portal;
} initial_facts;

static gpointer index_initials(gpointer unused)
{
    (void)unused;
    static initial_facts initials[256];
    for (const char *const *word = whole_names; *word; word++)
        initials[(guchar) * *word | CASE_BIT].lengths |= length_bit(*word);
    for (const char *const *prefix = portal_prefixes; *prefix; prefix++)
        initials[(guchar) * *prefix | CASE_BIT].has_portal = TRUE;
    return initials;
}

static initial_facts facts_of_initial(const char *name)
{
    static GOnce once = G_ONCE_INIT;
    const initial_facts *initials = g_once(&once, index_initials, NULL);
    return initials[(guchar)name[0] | CASE_BIT];
}

static gboolean is_whole_name(const char *name)
{
    if (!(facts_of_initial(name).lengths & length_bit(name)))
        return FALSE;
    char initial = g_ascii_tolower(name[0]);
    for (const char *const *word = whole_names; *word; word++)
        if (**word == initial && g_ascii_strcasecmp(*word, name) == 0)
            return TRUE;
    return FALSE;
}

static gboolean is_portal_session(const char *name)
{
    if (facts_of_initial(name).has_portal)
        for (const char *const *prefix = portal_prefixes; *prefix; prefix++)
            if (g_ascii_strncasecmp(*prefix, name, strlen(*prefix)) == 0)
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

#include "source/pbs/site.h"

#include <unistd.h>

#include "source/files.h"
#include "source/pbs/pbs.h"
#include "util/file.h"

#define PRO_DEFAULT_HOME "/var/spool/pbs"
#define CONF_LIMIT_BYTES MIB

static const char *conf_path(void)
{
    const char *path = g_getenv("PBS_CONF_FILE");
    return path && *path ? path : "/etc/pbs.conf";
}

/* As PBS Pro looks it up: in the environment, then in pbs.conf, where the last line stands. */
static char *find_setting(const char *name)
{
    const char *chosen = g_getenv(name);
    if (chosen && *chosen)
        return g_strdup(chosen);
    g_autofree char *text = file_read(conf_path(), CONF_LIMIT_BYTES, NULL, NULL);
    span rest = {text, text ? strlen(text) : 0};
    span found = {NULL, 0};
    span line;
    span key;
    while (span_next(&rest, '\n', &line))
        if (span_next(&line, '=', &key) && span_equals(span_trim(key), name))
            found = span_trim(line);
    if (found.length == 0)
        return NULL;
    g_autofree char *quoted = span_copy(found);
    return g_shell_unquote(quoted, NULL);
}

/* Torque has no such file. Its home holds server_name on every host. */
static char *find_torque_home(void)
{
    const char *homes[] = {g_getenv("PBS_SERVER_HOME"), g_getenv("TORQUE_HOME"),
                           g_getenv("PBS_HOME"),        "/var/spool/torque",
                           "/var/lib/torque",           PRO_DEFAULT_HOME};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        if (!homes[i] || !*homes[i])
            continue;
        g_autofree char *name = g_build_filename(homes[i], "server_name", NULL);
        g_autofree char *private = g_build_filename(homes[i], "server_priv", NULL);
        if (access(name, F_OK) == 0 || access(private, F_OK) == 0)
            return g_strdup(homes[i]);
    }
    return NULL;
}

gboolean pbs_is_chosen(void)
{
    static const char *const names[] = {"PBS_CONF_FILE", "PBS_SERVER_HOME", "TORQUE_HOME",
                                        "PBS_DEFAULT", "PBS_JOBID"};
    /* Slurm's PBS plugin sets PBS_JOBID in its own jobs. */
    for (size_t i = 0; !g_getenv("SLURM_JOB_ID") && i < G_N_ELEMENTS(names); i++)
        if (g_getenv(names[i]))
            return pbs_find_scheduler() != SCHEDULER_UNKNOWN;
    return FALSE;
}

scheduler_kind pbs_find_scheduler(void)
{
    if (access(conf_path(), F_OK) == 0)
        return SCHEDULER_PBS;
    g_autofree char *home = find_torque_home();
    g_autofree char *tool = g_find_program_in_path("pbsnodes");
    return home || tool || g_getenv("PBS_JOBID") || g_getenv("PBS_DEFAULT") ? SCHEDULER_TORQUE
                                                                            : SCHEDULER_UNKNOWN;
}

char **pbs_find_accounting(void)
{
    scheduler_kind kind = pbs_find_scheduler();
    if (kind == SCHEDULER_UNKNOWN)
        return NULL;
    gboolean pro = kind == SCHEDULER_PBS;
    g_autofree char *home = pro ? find_setting("PBS_HOME") : find_torque_home();
    const char *fallback = pro ? PRO_DEFAULT_HOME : "/var/spool/torque";
    char **patterns = g_new0(char *, 2);
    patterns[0] =
        g_build_filename(home ? home : fallback, "server_priv", "accounting", "[12][0-9]*", NULL);
    return patterns;
}

gboolean pbs_logs_are_readable(char **patterns)
{
    g_auto(GStrv) paths = files_expand(patterns, NULL);
    for (char **path = paths; path && *path; path++)
        if (access(*path, R_OK) == 0)
            return TRUE;
    return FALSE;
}

char *pbs_find_qstat(void)
{
    g_autofree char *prefix = find_setting("PBS_EXEC");
    g_autofree char *own = prefix ? g_build_filename(prefix, "bin", "qstat", NULL) : NULL;
    return own && access(own, X_OK) == 0 ? g_steal_pointer(&own) : g_find_program_in_path("qstat");
}

gboolean pbs_has_qstat(void)
{
    g_autofree char *path = pbs_find_qstat();
    return path && pbs_find_scheduler() != SCHEDULER_UNKNOWN;
}

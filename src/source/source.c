#include "source/source.h"

#include <sys/stat.h>

#include "source/files.h"
#include "source/pbs/pbs.h"
#include "source/sge/sge.h"
#include "source/slurm/slurm.h"
#include "util/error.h"
#include "util/label.h"

static void source_free(gpointer data)
{
    job_source *source = data;
    g_free(source->name);
    g_strfreev(source->paths);
    g_free(source);
}

static void add_source(GPtrArray *sources, job_source source)
{
    job_source *copy = g_new(job_source, 1);
    *copy = source;
    g_ptr_array_add(sources, copy);
}

gboolean source_read(const job_source *source, const read_request *request, GError **error)
{
    return source->paths ? files_read(source->paths, request, error) : source->ask(request, error);
}

typedef struct {
    const char *user;
    source_extent *extent;
} extent_scan;

static gboolean widen_extent(job_record *job, void *data, GError **error)
{
    (void)error;
    extent_scan *scan = data;
    source_extent *extent = scan->extent;
    if (job->end != UNKNOWN && (extent->first_end == UNKNOWN || job->end < extent->first_end))
        extent->first_end = job->end;
    extent->last_end = MAX(extent->last_end, job->end);
    extent->knows_user |= g_strcmp0(scan->user, job->user) == 0;
    return TRUE;
}

gboolean source_find_extent(const job_source *source, const read_request *request,
                            source_extent *extent, GError **error)
{
    if (!source->paths)
        return source->ask_extent(request, extent, error);
    *extent = (source_extent){UNKNOWN, UNKNOWN, FALSE};
    extent_scan scan = {request->query->user, extent};
    read_request all = {request->config, &query_everything, request->log, widen_extent, &scan};
    return source_read(source, &all, error);
}

/* Takes paths. */
static void add_files(GPtrArray *sources, char **paths)
{
    g_return_if_fail(paths[0]);
    job_source source = {.paths = paths};
    for (char **path = paths; *path; path++) {
        struct stat status = {.st_mode = S_IFREG};
        stat(*path, &status);
        source.single_use |= strcmp(*path, "-") == 0 || !S_ISREG(status.st_mode);
        source.bytes += status.st_size;
    }
    const char *first = strcmp(paths[0], "-") == 0 ? "standard input" : paths[0];
    source.name = paths[1]
                      ? g_strdup_printf("%s and %s", first,
                                        label_plural(g_strv_length(paths) - 1, "more file").text)
                      : g_strdup(first);
    add_source(sources, source);
}

GPtrArray *sources_from_inputs(char **paths)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func(source_free);
    add_files(sources, g_strdupv(paths));
    return sources;
}

static gboolean add_patterns(GPtrArray *sources, char **patterns, GError **error)
{
    if (!patterns)
        return TRUE;
    char **paths = files_expand(patterns, error);
    if (paths)
        add_files(sources, paths);
    return paths != NULL;
}

static gboolean is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static void add_slurm(GPtrArray *sources, const site_config *config)
{
    if (config->only_database || slurm_db_is_permitted(&config->slurm))
        add_source(sources, (job_source){g_strdup("the slurmdbd database"), .ask = slurm_db_read,
                                         .ask_extent = slurm_db_extent});
    else
        add_source(sources, (job_source){g_strdup("sacct"), .ask = slurm_commands_read});
}

/* Grid Engine and PBS keep finished jobs in files, and tell of running ones through qstat. */
static gboolean add_files_and_qstat(GPtrArray *sources, char **patterns, const job_query *query,
                                    job_source qstat, gboolean has_qstat, GError **error)
{
    if (!patterns)
        return TRUE;
    if (query->running && (!query->finished || has_qstat)) {
        qstat.name = g_strdup("qstat");
        add_source(sources, qstat);
    }
    /* A job's script runs on a host where the files are often not mounted. */
    gboolean absent = query->running && has_qstat && !files_exist(patterns);
    return !query->finished || absent || add_patterns(sources, patterns, error);
}

/* As a rule only root on the server may read PBS's logs; the others get the server's history. */
static gboolean add_pbs(GPtrArray *sources, char **patterns, const job_query *query, GError **error)
{
    if (!patterns || !pbs_has_qstat() || pbs_logs_are_readable(patterns))
        return add_files_and_qstat(sources, patterns, query, (job_source){.ask = pbs_running_read},
                                   patterns && pbs_has_qstat(), error);
    add_source(sources, (job_source){g_strdup("qstat"), .ask = pbs_commands_read});
    return TRUE;
}

scheduler_kind source_find_scheduler(void)
{
    /* The environment is set on purpose, while sacct may merely be installed. */
    const char *sge_root = g_getenv("SGE_ROOT");
    if (sge_root && *sge_root)
        return SCHEDULER_GRIDENGINE;
    return !pbs_is_chosen() && is_installed("sacct") ? SCHEDULER_SLURM : pbs_find_scheduler();
}

GPtrArray *sources_of_site(const site_config *config, const job_query *query, GError **error)
{
    gboolean slurm = slurm_is_configured(&config->slurm);
    g_auto(GStrv) sge = g_strdupv(config->sge.accounting);
    g_auto(GStrv) pbs = g_strdupv(config->pbs.accounting);
    if (!slurm && !sge && !pbs && !config->files) {
        scheduler_kind found = source_find_scheduler();
        slurm = found == SCHEDULER_SLURM;
        sge = found == SCHEDULER_GRIDENGINE ? sge_find_accounting() : NULL;
        pbs = slurm || sge ? NULL : pbs_find_accounting();
    }

    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(source_free);
    if (slurm)
        add_slurm(sources, config);
    if (!add_files_and_qstat(sources, sge, query, (job_source){.ask = sge_running_read},
                             sge && is_installed("qstat"), error) ||
        !add_pbs(sources, pbs, query, error) || !add_patterns(sources, config->files, error))
        return NULL;
    if (sources->len == 0) {
        error_set(error,
                  "found no scheduler: no sacct on the path, no $SGE_ROOT and no PBS. "
                  "Name a source in %s, or a file with --input",
                  config->path ? config->path : CONFIG_DEFAULT_PATH);
        return NULL;
    }
    return g_steal_pointer(&sources);
}

gboolean sources_read(const GPtrArray *sources, const read_request *request, GError **error)
{
    for (guint i = 0; i < sources->len; i++)
        if (!source_read(sources->pdata[i], request, error))
            return FALSE;
    return TRUE;
}

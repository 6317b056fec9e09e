/* The database lacks what a running job uses now, so Slurm's commands are asked about those. */
#include "source/slurm/db.h"
#include "source/slurm/slurm.h"

typedef struct {
    const read_request *request;
    GPtrArray *held;   /* job_record: running, according to the database */
    GHashTable *fresh; /* the keys of those that the commands have reported */
} running_jobs;

static char *key_of(const job_record *job)
{
    return g_strconcat(job->job_id, " ", job->cluster, NULL);
}

static void free_job(gpointer job)
{
    job_free(job);
}

static gboolean hold_running(job_record *job, void *data, GError **error)
{
    running_jobs *running = data;
    if (!job_is_running(job))
        return running->request->sink(job, running->request->data, error);
    g_ptr_array_add(running->held, job_copy(job));
    return TRUE;
}

static gboolean pass_fresh(job_record *job, void *data, GError **error)
{
    running_jobs *running = data;
    g_hash_table_add(running->fresh, key_of(job));
    return running->request->sink(job, running->request->data, error);
}

static gboolean can_run_sstat(const site_config *config)
{
    g_autofree char *path = config->only_database ? NULL : g_find_program_in_path("sstat");
    return path != NULL;
}

gboolean slurm_db_read(const read_request *request, GError **error)
{
    if (!request->query->running)
        return slurm_db_read_recorded(request, error);

    g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(free_job);
    g_autoptr(GHashTable) fresh = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    running_jobs running = {request, held, fresh};
    job_query unfinished = *request->query;
    unfinished.finished = FALSE;
    read_request recorded = {request->config, request->query, request->log, hold_running, &running};
    read_request live = {request->config, &unfinished, request->log, pass_fresh, &running};
    if (!slurm_db_read_recorded(&recorded, error) ||
        (held->len > 0 && can_run_sstat(request->config) && !slurm_commands_read(&live, error)))
        return FALSE;

    for (guint i = 0; i < held->len; i++) {
        g_autofree char *key = key_of(held->pdata[i]);
        if (g_hash_table_contains(fresh, key))
            continue;
        read_log_assume(
            request->log,
            "Of a running job the database has only the steps that have ended. For its use now, "
            "run memreport on its cluster, where sstat is, without --slurmdbd-conf.");
        if (!request->sink(held->pdata[i], request->data, error))
            return FALSE;
    }
    return TRUE;
}

#include "source/sge/joiner.h"

#include "source/sge/run.h"
#include "util/error.h"
#include "util/label.h"

#define TASK_LIMIT 500000

/* Masters that wait for late tasks. */
#define RECENT_MASTERS 1024

/* A file's start in time is taken from so many records, since the first may be a late one. */
#define SEAM_RECORDS 16

/* The unclaimed tasks that bear one job and task number. Reruns and wrapped numbers share it. */
typedef struct {
    gint64 key;
    GArray *tasks;      /* sge_usage */
    sge_record *sample; /* the first task's whole record, where the query wants detail */
} task_group;

typedef struct {
    sge_record *master;
    GArray *tasks; /* sge_usage; NULL if it has none yet */
} waiting_run;

struct sge_joiner {
    sge_site *site;
    GHashTable *groups;
    GStringChunk *names;
    waiting_run recent[RECENT_MASTERS];
    size_t next_recent;
    GArray *straddlers; /* waiting_run */
    gint64 seam_time;
    int since_seam;
    gboolean closed;
};

static void group_free(gpointer data)
{
    task_group *group = data;
    g_array_unref(group->tasks);
    g_free(group->sample);
    g_free(group);
}

static void waiting_clear(gpointer data)
{
    waiting_run *run = data;
    g_clear_pointer(&run->master, g_free);
    g_clear_pointer(&run->tasks, g_array_unref);
}

sge_joiner *sge_joiner_new(sge_site *site)
{
    sge_joiner *joiner = g_new0(sge_joiner, 1);
    joiner->site = site;
    joiner->groups = g_hash_table_new_full(sge_key_hash, g_int64_equal, NULL, group_free);
    joiner->names = g_string_chunk_new(4 * KIB);
    joiner->straddlers = g_array_new(FALSE, FALSE, sizeof(waiting_run));
    g_array_set_clear_func(joiner->straddlers, waiting_clear);
    return joiner;
}

void sge_joiner_free(sge_joiner *joiner)
{
    if (!joiner)
        return;
    for (size_t i = 0; i < RECENT_MASTERS; i++)
        waiting_clear(&joiner->recent[i]);
    g_array_unref(joiner->straddlers);
    g_hash_table_unref(joiner->groups);
    g_string_chunk_free(joiner->names);
    g_free(joiner);
}

void sge_joiner_mark_seam(sge_joiner *joiner)
{
    joiner->seam_time = 0;
    joiner->since_seam = 0;
}

static task_group *find_group(sge_joiner *joiner, const sge_record *record, gboolean create)
{
    gint64 key = sge_record_key(record);
    task_group *group = g_hash_table_lookup(joiner->groups, &key);
    if (group || !create)
        return group;
    group = g_new(task_group, 1);
    *group = (task_group){key, g_array_new(FALSE, FALSE, sizeof(sge_usage))};
    g_hash_table_insert(joiner->groups, &group->key, group);
    return group;
}

static gboolean add_task(sge_joiner *joiner, const sge_record *record, GError **error)
{
    task_group *group = find_group(joiner, record, !joiner->closed);
    if (!group)
        return TRUE;
    if (group->tasks->len >= TASK_LIMIT)
        return error_set(error,
                         "job %" G_GINT64_FORMAT " has more task records than the limit of %s",
                         record->job, label_count(TASK_LIMIT).text);
    sge_usage task = record->usage;
    gboolean detail = joiner->site->request->query->detail;
    task.host = g_string_chunk_insert_const(joiner->names, task.host);
    task.pe_task = detail ? g_string_chunk_insert(joiner->names, task.pe_task) : "";
    g_array_append_val(group->tasks, task);
    if (detail && !group->sample)
        group->sample = sge_record_copy(record);
    return TRUE;
}

/* Moves to run the tasks that ran within slack_s of its master. */
static void claim_tasks(sge_joiner *joiner, const sge_record *master, gint64 slack_s,
                        GArray **claimed)
{
    task_group *group =
        g_hash_table_size(joiner->groups) > 0 ? find_group(joiner, master, FALSE) : NULL;
    if (!group)
        return;
    guint kept = 0;
    for (guint i = 0; i < group->tasks->len; i++) {
        sge_usage *task = &g_array_index(group->tasks, sge_usage, i);
        if (task->end < master->usage.start - slack_s ||
            task->start > master->usage.end + slack_s) {
            g_array_index(group->tasks, sge_usage, kept++) = *task;
            continue;
        }
        if (!*claimed)
            *claimed = g_array_sized_new(FALSE, FALSE, sizeof(sge_usage), group->tasks->len - i);
        g_array_append_vals(*claimed, task, 1);
    }
    g_array_set_size(group->tasks, kept);
    if (kept == 0)
        g_hash_table_remove(joiner->groups, &group->key);
}

static gboolean release(sge_joiner *joiner, waiting_run *waiting, GError **error)
{
    if (!waiting->master)
        return TRUE;
    /* No slack for tasks that came later: they may be those of a rerun. */
    claim_tasks(joiner, waiting->master, 0, &waiting->tasks);
    sge_run run = {waiting->master};
    if (waiting->tasks) {
        run.tasks = &g_array_index(waiting->tasks, sge_usage, 0);
        run.task_count = waiting->tasks->len;
    }
    gboolean ok = sge_run_emit(joiner->site, &run, error);
    waiting_clear(waiting);
    return ok;
}

static gboolean add_parallel_master(sge_joiner *joiner, const sge_record *master, GError **error)
{
    const job_query *query = joiner->site->request->query;
    waiting_run run = {0};
    claim_tasks(joiner, master, SGE_CLOCK_SLACK_S, &run.tasks);
    if (!query_covers(query, master->usage.end)) {
        waiting_clear(&run);
        return TRUE;
    }
    gboolean straddles =
        master->usage.start - SGE_CLOCK_SLACK_S <= MAX(joiner->seam_time, query->since);
    if (!straddles && !run.tasks && !sge_site_is_multi_host(joiner->site, master->pe))
        return sge_run_emit(joiner->site, &(sge_run){master}, error);
    run.master = sge_record_copy(master);
    if (straddles) {
        g_array_append_val(joiner->straddlers, run);
        return TRUE;
    }
    waiting_run *oldest = &joiner->recent[joiner->next_recent++ % RECENT_MASTERS];
    gboolean ok = release(joiner, oldest, error);
    *oldest = run;
    return ok;
}

gboolean sge_joiner_add(sge_joiner *joiner, const sge_record *record, GError **error)
{
    if (!sge_usage_ran(&record->usage)) {
        sge_note_unstarted(joiner->site, record);
        return TRUE;
    }
    if (joiner->since_seam < SEAM_RECORDS) {
        joiner->since_seam++;
        joiner->seam_time = MAX(joiner->seam_time, record->usage.end);
    }
    if (*record->usage.pe_task)
        return add_task(joiner, record, error);
    return *record->pe ? add_parallel_master(joiner, record, error)
                       : sge_run_emit(joiner->site, &(sge_run){record}, error);
}

gint64 sge_joiner_close(sge_joiner *joiner)
{
    gint64 earliest = G_MAXINT64;
    for (guint i = 0; i < joiner->straddlers->len; i++) {
        const sge_record *master = g_array_index(joiner->straddlers, waiting_run, i).master;
        find_group(joiner, master, TRUE);
        earliest = MIN(earliest, master->usage.start);
    }
    joiner->closed = TRUE;
    return earliest;
}

/* Tasks without a master are mostly of jobs that still run, so they are shown only to someone
 * who asks for that job. */
static gboolean finish_orphans(sge_joiner *joiner, GError **error)
{
    const read_request *request = joiner->site->request;
    guint count = g_hash_table_size(joiner->groups);
    if (!request->query->detail) {
        if (count > 0 && request->query->since == QUERY_NO_START &&
            request->query->until == QUERY_NO_END)
            read_log_assume(request->log,
                            "%s with task records but no master record %s left out, as still "
                            "running or ended in another file.",
                            label_plural(count, "parallel job").text, count == 1 ? "is" : "are");
        return TRUE;
    }
    g_autoptr(GList) groups = g_hash_table_get_values(joiner->groups);
    for (const GList *item = groups; item; item = item->next) {
        const task_group *group = item->data;
        if (!group->sample)
            continue;
        const sge_usage *tasks = &g_array_index(group->tasks, sge_usage, 0);
        group->sample->usage = tasks[0];
        sge_run run = {group->sample, tasks + 1, group->tasks->len - 1, TRUE};
        if (!sge_run_emit(joiner->site, &run, error))
            return FALSE;
    }
    return TRUE;
}

gboolean sge_joiner_finish(sge_joiner *joiner, GError **error)
{
    for (guint i = 0; i < joiner->straddlers->len; i++)
        if (!release(joiner, &g_array_index(joiner->straddlers, waiting_run, i), error))
            return FALSE;
    for (size_t i = 0; i < RECENT_MASTERS; i++)
        if (!release(joiner, &joiner->recent[(joiner->next_recent + i) % RECENT_MASTERS], error))
            return FALSE;
    return finish_orphans(joiner, error);
}

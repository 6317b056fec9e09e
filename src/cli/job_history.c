#include "cli/job_history.h"

#include "analysis/naming.h"
#include "cli/read.h"

typedef struct {
    site_report *report;
    GHashTable *workloads; /* the report's, by key */
} indexed_report;

struct job_history {
    const cli_context *context;
    summary *piped;
    GHashTable *reports; /* indexed_report by user, or under "" for everyone */
    char *first_user;    /* of the wanted jobs */
    gboolean of_everyone;
    workload_namer *namer;
    GHashTable *keys; /* of the wanted jobs' workloads */
};

static indexed_report *index_report(site_report *report)
{
    indexed_report *indexed = g_new(indexed_report, 1);
    *indexed = (indexed_report){report, g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < report->users->len; i++) {
        const GPtrArray *workloads = ((const user_report *)report->users->pdata[i])->workloads;
        for (guint j = 0; j < workloads->len; j++) {
            workload_report *workload = workloads->pdata[j];
            g_hash_table_insert(indexed->workloads, key_as_pointer(workload->key), workload);
        }
    }
    return indexed;
}

static void indexed_report_free(gpointer data)
{
    indexed_report *indexed = data;
    g_hash_table_unref(indexed->workloads);
    site_report_free(indexed->report);
    g_free(indexed);
}

static byte_seconds pin_wanted(const workload_report *workload, void *keys)
{
    return g_hash_table_contains(keys, key_as_pointer(workload->key)) ? WEIGHT_PINNED : 0;
}

static summary *start_summary(const job_history *history, const job_query *window)
{
    summary *totals = summary_new(history->context->config, window, SUMMARY_WORKLOADS);
    summary_watch(totals, (summary_watcher){.weigh = pin_wanted, .data = history->keys});
    return totals;
}

job_history *job_history_new(const cli_context *context, gboolean from_pipe)
{
    job_history *history = g_new(job_history, 1);
    *history = (job_history){
        .context = context,
        .reports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, indexed_report_free),
        .of_everyone = from_pipe,
        .namer = workload_namer_new(context->config),
        .keys = g_hash_table_new(NULL, NULL),
    };
    history->piped = from_pipe ? start_summary(history, &query_everything) : NULL;
    return history;
}

void job_history_free(job_history *history)
{
    if (!history)
        return;
    summary_free(history->piped);
    g_hash_table_unref(history->reports);
    g_free(history->first_user);
    workload_namer_free(history->namer);
    g_hash_table_unref(history->keys);
    g_free(history);
}

gboolean job_history_add(job_history *history, job_record *job, GError **error)
{
    return !history->piped || job_is_running(job) || summary_add(job, history->piped, error);
}

static gpointer key_of(const job_history *history, const job_record *job)
{
    job_record named = *job;
    workload_namer_apply(history->namer, &named);
    return key_as_pointer(workload_key(&named));
}

void job_history_want(job_history *history, const job_record *job)
{
    g_hash_table_add(history->keys, key_of(history, job));
    if (!history->first_user)
        history->first_user = g_strdup(job->user);
    /* A file is not read again for each of its users. */
    history->of_everyone |= history->context->inputs && strcmp(job->user, history->first_user) != 0;
}

static site_report *read_report(const job_history *history, const job_record *job, GError **error)
{
    cli_context quiet = *history->context;
    g_autoptr(read_log) log = read_log_new();
    quiet.log = log;
    job_query window = query_everything;
    window.user = history->of_everyone ? NULL : job->user;
    if (!quiet.inputs) {
        window.since = MAX(job->end, QUERY_NO_START);
        window.until = MIN(window.since + quiet.config->advice.lookback_days * DAY_S,
                           MAX(quiet.now, job->end) + 1);
    }
    g_autoptr(summary) totals = start_summary(history, &window);
    if (!cli_read(&quiet, summary_query(totals), summary_add, totals, error))
        return NULL;
    return summary_finish(totals, error);
}

static gboolean covers(const job_history *history, const site_report *report, const job_record *job)
{
    return history->context->inputs || history->piped ||
           (job->end >= report->since && job->end < report->until);
}

gboolean job_history_find(job_history *history, const job_record *job,
                          const workload_report **found, GError **error)
{
    *found = NULL;
    if (job_is_running(job))
        return TRUE;
    const char *owner = history->of_everyone ? "" : job->user;
    indexed_report *indexed = g_hash_table_lookup(history->reports, owner);
    if (!indexed || !covers(history, indexed->report, job)) {
        site_report *report = history->piped ? summary_finish(history->piped, error)
                                             : read_report(history, job, error);
        if (!report)
            return FALSE;
        indexed = index_report(report);
        g_hash_table_replace(history->reports, g_strdup(owner), indexed);
    }
    *found = g_hash_table_lookup(indexed->workloads, key_of(history, job));
    return TRUE;
}

/* memreport job: single jobs and arrays, with their arithmetic. */
#include <string.h>

#include "analysis/naming.h"
#include "cli/commands.h"
#include "cli/job_list.h"
#include "cli/read.h"
#include "render/job_data.h"
#include "render/job_view.h"
#include "render/report_text.h"
#include "source/source.h"
#include "util/error.h"

typedef struct {
    cli_context *context;
    job_query wanted;
    GPtrArray *jobs;
    /* Set for a pipe, which is read once for the wanted jobs and their history together. */
    summary *history;
    GHashTable *reports;  /* history_report by user, or under "" for everyone */
    gboolean one_history; /* it is everyone's */
    workload_namer *namer;
    GHashTable *keys; /* of the wanted jobs' workloads */
} job_search;

typedef struct {
    site_report *report;
    GHashTable *workloads; /* the report's, by key */
} history_report;

static void history_report_free(gpointer data)
{
    history_report *history = data;
    g_hash_table_unref(history->workloads);
    site_report_free(history->report);
    g_free(history);
}

static void job_search_clear(job_search *search)
{
    g_ptr_array_unref(search->jobs);
    g_hash_table_unref(search->reports);
    summary_free(search->history);
    workload_namer_free(search->namer);
    g_hash_table_unref(search->keys);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job_search, job_search_clear)

/* The id of the job that this process runs in, or NULL. */
static char *current_job_id(void)
{
    /* An array's last task has the array's own number, so a task is named in full. */
    if (g_getenv("SLURM_ARRAY_JOB_ID") && g_getenv("SLURM_ARRAY_TASK_ID"))
        return g_strjoin("_", g_getenv("SLURM_ARRAY_JOB_ID"), g_getenv("SLURM_ARRAY_TASK_ID"),
                         NULL);
    if (g_getenv("SLURM_JOB_ID"))
        return g_strdup(g_getenv("SLURM_JOB_ID"));
    if (g_getenv("PBS_JOBID"))
        return g_strdup(g_getenv("PBS_JOBID"));
    const char *task = g_getenv("SGE_TASK_ID");
    if (!task || !g_getenv("JOB_ID"))
        return NULL;
    return g_strjoin(".", g_getenv("JOB_ID"), g_ascii_isdigit(*task) ? task : NULL, NULL);
}

/* Checks each id, and drops what follows it: PBS's server, or Slurm's ".batch". */
static gboolean trim_ids(char **ids, GError **error)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^([0-9]{1,18}(?:[_+.][0-9]{1,10}|\\[[0-9]{1,10}\\])?)(?:\\[\\])?(?:\\.[\\w.@-]+)?$",
        G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    for (char **id = ids; *id; id++) {
        g_autoptr(GMatchInfo) match = NULL;
        int end = 0;
        if (!g_regex_match(form, *id, 0, &match))
            return error_usage(
                error, "\"%s\" is not a job id such as 1038, 1038_3, 1038.3 or 1038[3]", *id);
        g_match_info_fetch_pos(match, 1, NULL, &end);
        (*id)[end] = '\0';
    }
    return TRUE;
}

/* Returns the ids to look for, an empty list for all that --input holds, or NULL on error. */
static char **choose_ids(const cli_context *context, GError **error)
{
    g_autofree char *given = g_strjoinv(",", context->arguments);
    if (!*given && !context->inputs) {
        g_free(given);
        if (!(given = current_job_id())) {
            error_usage(error, "give a job id; only inside a job can it be left out");
            return NULL;
        }
    }
    g_auto(GStrv) ids = g_strsplit(given, ",", -1);
    return trim_ids(ids, error) ? g_steal_pointer(&ids) : NULL;
}

static guint64 key_of(const job_search *search, const job_record *job)
{
    job_record named = *job;
    workload_namer_apply(search->namer, &named);
    return workload_key(&named);
}

static byte_seconds pin_wanted(const workload_report *workload, void *keys)
{
    return g_hash_table_contains(keys, &workload->key) ? WEIGHT_PINNED : 0;
}

static summary *history_new(const job_search *search, const job_query *window)
{
    summary *history = summary_new(search->context->config, window, SUMMARY_WORKLOADS);
    summary_watch(history, (summary_watcher){.weigh = pin_wanted, .data = search->keys});
    return history;
}

static void add_wanted(job_search *search, job_record *job)
{
    const GPtrArray *jobs = search->jobs;
    guint64 *key = g_new(guint64, 1);
    *key = key_of(search, job);
    g_hash_table_add(search->keys, key);
    /* A file is not read again for each of its users. */
    if (search->context->inputs && jobs->len > 0)
        search->one_history |= strcmp(job->user, ((job_record *)jobs->pdata[0])->user) != 0;
    job_list_add(job, search->jobs, NULL);
}

static gboolean take_job(job_record *job, void *data, GError **error)
{
    job_search *search = data;
    if (query_matches(&search->wanted, job))
        add_wanted(search, job);
    return !search->history || job_is_running(job) || summary_add(job, search->history, error);
}

static gboolean find_jobs(job_search *search, GError **error)
{
    cli_context *context = search->context;
    job_query query = search->wanted;
    g_autoptr(GPtrArray) sources = cli_sources(context, &query, error);
    if (!sources)
        return FALSE;
    if (((job_source *)sources->pdata[0])->single_use) {
        query.job_ids = NULL;
        search->history = history_new(search, &query_everything);
        search->one_history = TRUE;
    }
    if (!cli_read(context, &query, take_job, search, error))
        return FALSE;
    job_list_sort(search->jobs);
    return TRUE;
}

/* One job says little of its like, and a sibling may have been killed. So advice comes from the
 * owner's history, as in the report: up to now, or for an old job the look-back after it. */
static site_report *read_history(job_search *search, const job_record *job, GError **error)
{
    cli_context history = *search->context;
    g_autoptr(read_log) log = read_log_new();
    history.log = log;
    job_query window = query_everything;
    window.user = search->one_history ? NULL : job->user;
    if (!history.inputs) {
        window.since = MAX(job->end, QUERY_NO_START);
        window.until = MIN(window.since + history.config->advice.lookback_days * DAY_S,
                           MAX(history.now, job->end) + 1);
    }
    g_autoptr(summary) totals = history_new(search, &window);
    if (!cli_read(&history, summary_query(totals), summary_add, totals, error))
        return NULL;
    return summary_finish(totals, error);
}

static history_report *index_report(site_report *report)
{
    history_report *history = g_new(history_report, 1);
    *history = (history_report){report, g_hash_table_new(g_int64_hash, g_int64_equal)};
    for (guint i = 0; i < report->users->len; i++) {
        const GPtrArray *workloads = ((const user_report *)report->users->pdata[i])->workloads;
        for (guint j = 0; j < workloads->len; j++) {
            workload_report *workload = workloads->pdata[j];
            g_hash_table_insert(history->workloads, &workload->key, workload);
        }
    }
    return history;
}

/* Sets *found to the job's workload, or to NULL if it has none. */
static gboolean find_workload(job_search *search, const job_record *job,
                              const workload_report **found, GError **error)
{
    *found = NULL;
    if (job_is_running(job))
        return TRUE;
    const char *owner = search->one_history ? "" : job->user;
    history_report *history = g_hash_table_lookup(search->reports, owner);
    if (!history || (!search->context->inputs && !search->history &&
                     (job->end < history->report->since || job->end >= history->report->until))) {
        site_report *report = search->history ? summary_finish(search->history, error)
                                              : read_history(search, job, error);
        if (!report)
            return FALSE;
        history = index_report(report);
        g_hash_table_replace(search->reports, g_strdup(owner), history);
    }
    *found = g_hash_table_lookup(history->workloads, &(guint64){key_of(search, job)});
    return TRUE;
}

static gboolean in_same_array(const job_record *a, const job_record *b)
{
    return a->array_id != UNKNOWN && a->array_id == b->array_id &&
           strcmp(a->cluster, b->cluster) == 0 && strcmp(a->user, b->user) == 0;
}

/* The tasks of the array that starts at index, if the whole array was asked for; else one job. */
static GPtrArray *group_at(const job_search *search, guint index)
{
    const GPtrArray *jobs = search->jobs;
    const job_record *first = jobs->pdata[index];
    const char *const *ids = search->wanted.job_ids;
    gboolean whole =
        !ids || g_strv_contains(ids, label_printf("%" G_GINT64_FORMAT, first->array_id).text);
    GPtrArray *group = g_ptr_array_new();
    do
        g_ptr_array_add(group, jobs->pdata[index++]);
    while (whole && index < jobs->len && in_same_array(first, jobs->pdata[index]));
    return group;
}

static gboolean print_jobs(job_search *search, FILE *out, GError **error)
{
    terminal screen = terminal_for(out);
    for (guint i = 0; i < search->jobs->len;) {
        g_autoptr(GPtrArray) group = group_at(search, i);
        const workload_report *workload = NULL;
        if (!find_workload(search, group->pdata[0], &workload, error))
            return FALSE;
        if (i > 0)
            fputs("\n\n", out);
        if (group->len > 1)
            array_print(&screen, group, workload);
        else
            job_print(&screen, group->pdata[0], workload);
        i += group->len;
    }
    report_print_log(&screen, search->context->log);
    return TRUE;
}

static gboolean write_json(job_search *search, FILE *out, GError **error)
{
    json_object *array = json_object_new_array();
    for (guint i = 0; i < search->jobs->len; i++) {
        job_record job = *(const job_record *)search->jobs->pdata[i];
        const workload_report *workload = NULL;
        if (!find_workload(search, &job, &workload, error)) {
            json_object_put(array);
            return FALSE;
        }
        job.workload = workload ? workload->name : "";
        json_object_array_add(array, json_from_job(&job, workload));
    }
    json_print(out, array);
    cli_warn_assumptions(search->context);
    return TRUE;
}

static gboolean write_jobs(job_search *search, GError **error)
{
    const cli_context *context = search->context;
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out)
        return FALSE;
    if (context->format == FORMAT_CSV)
        job_list_write(search->jobs, context, output_stream(out));
    else if (!(context->format == FORMAT_JSON ? write_json : print_jobs)(search, output_stream(out),
                                                                         error))
        return FALSE;
    return output_commit(out, error);
}

static gboolean check_all_found(const job_search *search, GError **error)
{
    for (const char *const *id = search->wanted.job_ids; id && *id; id++) {
        job_query one = search->wanted;
        one.job_ids = (const char *[]){*id, NULL};
        gboolean found = FALSE;
        for (guint i = 0; !found && i < search->jobs->len; i++)
            found = query_matches(&one, search->jobs->pdata[i]);
        if (!found)
            return error_set(error,
                             "found no job %s: it may not have started yet, be hidden from you, "
                             "or be older than the records",
                             *id);
    }
    return search->jobs->len > 0 || error_set(error, "found no job that has started");
}

static gboolean run(cli_context *context, GError **error)
{
    g_auto(GStrv) ids = choose_ids(context, error);
    if (!ids)
        return FALSE;
    g_auto(job_search) search = {
        .context = context,
        .wanted = context->query,
        .jobs = job_list_new(),
        .reports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, history_report_free),
        .namer = workload_namer_new(context->config),
        .keys = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    search.wanted.job_ids = *ids ? (const char *const *)ids : NULL;
    search.wanted.running = search.wanted.detail = TRUE;
    if (!find_jobs(&search, error))
        return FALSE;
    /* The log may say why a job is missing. */
    if (search.jobs->len == 0)
        cli_warn_assumptions(context);
    else if (!write_jobs(&search, error))
        return FALSE;
    return check_all_found(&search, error);
}

const cli_command job_command = {
    .name = "job",
    .usage = "[ID...]",
    .summary = "Show a job or array, finished or running, with its arithmetic",
    .details = "With no ID: inside a job script, the current job; with --input, all its jobs.\n",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES | TAKES_ARGUMENTS,
    .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON),
    .run = run,
};

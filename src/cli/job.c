/* memreport job: single jobs and arrays, with their arithmetic. */
#include <string.h>

#include "cli/commands.h"
#include "cli/job_history.h"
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
    job_history *history;
} job_search;

static void job_search_clear(job_search *search)
{
    g_ptr_array_unref(search->jobs);
    job_history_free(search->history);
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

static gboolean take_job(job_record *job, void *data, GError **error)
{
    job_search *search = data;
    if (query_matches(&search->wanted, job)) {
        job_history_want(search->history, job);
        job_list_add(job, search->jobs, NULL);
    }
    return job_history_add(search->history, job, error);
}

static gboolean find_jobs(job_search *search, GError **error)
{
    cli_context *context = search->context;
    job_query query = search->wanted;
    g_autoptr(GPtrArray) sources = cli_sources(context, &query, error);
    if (!sources)
        return FALSE;
    /* A pipe is read once, for the wanted jobs and their history together. */
    gboolean from_pipe = ((job_source *)sources->pdata[0])->single_use;
    if (from_pipe)
        query.job_ids = NULL;
    search->history = job_history_new(context, from_pipe);
    if (!cli_read(context, &query, take_job, search, error))
        return FALSE;
    job_list_sort(search->jobs);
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
        if (!job_history_find(search->history, group->pdata[0], &workload, error))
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
        if (!job_history_find(search->history, &job, &workload, error)) {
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
    g_auto(job_search) search = {context, context->query, job_list_new()};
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

#include "analysis/workload.h"

#include "analysis/directive.h"
#include "analysis/reason.h"

/* A total order, so that the newest run is the same in whatever order the runs arrive. */
static gboolean is_newer(const job_record *job, const job_record *other)
{
    const gint64 mine[] = {job->submit >= 0 ? job->submit : job->start, job->start, job->end,
                           job->requested_bytes};
    const gint64 theirs[] = {other->submit >= 0 ? other->submit : other->start, other->start,
                             other->end, other->requested_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(mine); i++)
        if (mine[i] != theirs[i])
            return mine[i] > theirs[i];
    return strcmp(job->job_id, other->job_id) > 0;
}

static void note_peak(workload *work, const job_record *job)
{
    workload_report *report = work->report;
    gboolean floor = !job_has_trusted_peak(job) || job_is_running(job);
    gboolean ceiling = job->quality == PEAK_BOUNDED;
    /* Between equal peaks, the less certain one is shown. */
    gint64 rank = (floor * 2 + ceiling) * MEMORY_KINDS + (int)job->peak_kind;
    report->need_bytes = MAX(report->need_bytes, job->need_bytes);
    if (job->peak_bytes <= 0 || job->peak_bytes < report->peak_bytes ||
        (job->peak_bytes == report->peak_bytes && rank < work->peak_rank))
        return;
    work->peak_rank = rank;
    report->peak_bytes = job->peak_bytes;
    report->peak_kind = job->peak_kind;
    report->peak_is_floor = floor;
    report->peak_is_ceiling = ceiling;
}

/* 64-bit FNV-1a. */
static guint64 key_of(const job_record *job)
{
    const guint64 prime = 0x100000001b3;
    const char *parts[] = {job->cluster, job->user, job->workload};
    guint64 hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        for (size_t at = 0, length = strlen(parts[i]); at <= length; at++)
            hash = (hash ^ (guchar)parts[i][at]) * prime;
    return (hash ^ (guint64)job->cores) * prime;
}

void workload_add(workload *work, const job_record *job, workload_kind kind, const run_facts *run,
                  gboolean in_window)
{
    if (!work->report) {
        work->report = g_new0(workload_report, 1);
        work->report->key = key_of(job);
        work->report->peak_bytes = work->report->need_bytes = work->report->last_kill = UNKNOWN;
    }
    workload_report *report = work->report;
    if (!report->newest || is_newer(job, report->newest)) {
        job_free((job_record *)report->newest);
        report->newest = job_copy(job);
        work->kind = kind;
    }
    evidence_add(&work->runs, run);
    note_peak(work, job);
    if (run->killed)
        report->last_kill = MAX(report->last_kill, job->end);
    if (in_window) {
        usage_add(&report->usage, job);
        work->window_s += run->elapsed_s;
    }
}

/* A killed run needed more than it was given, whatever its last sample says. */
static void note_kills(workload_report *report, const evidence *runs)
{
    if (runs->killed_runs == 0 || runs->killed_request_bytes < report->need_bytes)
        return;
    report->need_bytes = runs->killed_request_bytes > 0 ? runs->killed_request_bytes : UNKNOWN;
    report->peak_is_floor = TRUE;
    report->peak_is_ceiling = FALSE;
}

workload_report *workload_finish(workload *work, const site_config *config,
                                 const evidence *all_runs)
{
    workload_report *report = g_steal_pointer(&work->report);
    const job_record *newest = report->newest;
    advice_request request = advice_request_of(config, newest, work->kind);
    advice given = advice_for_workload(&advice_standard_rule, &request, &work->runs, all_runs);

    note_kills(report, &work->runs);
    report->name = newest->workload;
    report->evidence_runs = work->runs.runs;
    report->verdict = given.verdict;
    report->advised_bytes = given.bytes;
    if (given.verdict == ADVICE_LOWER)
        report->saving = (byte_seconds)(newest->requested_bytes - given.bytes) * work->window_s;
    gboolean changes = given.bytes > 0;
    report->directive = changes ? directive_spell(newest, given.bytes) : g_strdup("");
    report->snippet = changes ? directive_snippet(newest, work->kind, given.bytes) : g_strdup("");
    report->reason =
        reason_for_workload(&(reason_facts){report, &request, &work->runs, all_runs, given.cause});
    return report;
}

void workload_clear(workload *work)
{
    workload_report_free(work->report);
}

#include "analysis/workload.h"

#include "analysis/directive.h"
#include "analysis/reason.h"

/* A total order, so that the newest run is the same in whatever order the runs arrive. */
static gboolean is_newer(const job_record *job, const job_record *other)
{
    int order = run_age_compare(run_age_of(job), run_age_of(other));
    return (order != 0 ? order : strcmp(job->job_id, other->job_id)) > 0;
}

static gboolean differs_only_in_id(const job_record *job, const job_record *other)
{
    return strlen(job->job_id) == strlen(other->job_id) &&
           strcmp(job->account, other->account) == 0 &&
           strcmp(job->partition, other->partition) == 0 && strcmp(job->qos, other->qos) == 0 &&
           strcmp(job->request.name, other->request.name) == 0;
}

/* Nearly every run is the newest when it arrives, so the copy's strings are kept if they will do.
 */
static void keep_newest(workload *work, const job_record *job)
{
    job_record draft = *job;
    draft.name = draft.comment = "";
    draft.detail = NULL;
    if (!work->newest || !differs_only_in_id(job, work->newest)) {
        job_free(work->newest);
        work->report->newest = work->newest = job_copy(&draft);
        return;
    }
    const char **strings[] = JOB_STRINGS(&draft);
    const char **kept[] = JOB_STRINGS(work->newest);
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = *kept[i];
    memcpy((char *)draft.job_id, job->job_id, strlen(job->job_id));
    *work->newest = draft;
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

void workload_start(workload *work, const job_record *job, size_t note_size)
{
    workload_report *report = work->report = g_malloc0(sizeof *report + note_size);
    report->key = workload_key(job);
    report->note = note_size > 0 ? report + 1 : NULL;
    report->peak_bytes = report->need_bytes = report->last_kill = UNKNOWN;
    report->first_start = UNKNOWN;
}

void workload_add(workload *work, const job_record *job, workload_kind kind, const run_facts *run,
                  gboolean in_window)
{
    workload_report *report = work->report;
    if (!work->newest || is_newer(job, work->newest)) {
        keep_newest(work, job);
        work->kind = kind;
    }
    evidence_add(&work->runs, run);
    note_peak(work, job);
    gint64 start = job->start >= 0 ? job->start : job->end;
    if (start >= 0 && (report->first_start < 0 || start < report->first_start))
        report->first_start = start;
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

void workload_judge(workload *work, const site_config *config, const evidence *all_runs)
{
    workload_report *report = work->report;
    advice_request request = advice_request_of(config, report->newest, work->kind);
    advice given = advice_for_workload(&advice_standard_rule, &request, &work->runs, all_runs);

    note_kills(report, &work->runs);
    work->cause = given.cause;
    report->name = report->newest->workload;
    report->is_catch_all = work->kind == WORKLOAD_CATCH_ALL;
    report->evidence_runs = work->runs.runs;
    report->verdict = given.verdict;
    report->advised_bytes = given.bytes;
    report->saving = workload_saving(report, &report->usage, work->window_s);
}

workload_report *workload_finish(workload *work, const site_config *config,
                                 const evidence *all_runs)
{
    workload_report *report = g_steal_pointer(&work->report);
    const job_record *newest = report->newest;
    advice_request request = advice_request_of(config, newest, work->kind);
    gint64 bytes = report->advised_bytes;
    report->directive = bytes > 0 ? directive_spell(newest, bytes) : g_strdup("");
    report->snippet = bytes > 0 ? directive_snippet(newest, work->kind, bytes) : g_strdup("");
    report->reason =
        reason_for_workload(&(reason_facts){report, &request, &work->runs, all_runs, work->cause});
    return report;
}

void workload_clear(workload *work)
{
    workload_report_free(work->report);
}

#include "analysis/capacity/capacity.h"

#include <math.h>

#include "analysis/advice.h"
#include "analysis/capacity/advisor.h"
#include "analysis/capacity/load.h"
#include "analysis/capacity/months.h"
#include "analysis/capacity/sizing.h"
#include "analysis/capacity/spool.h"
#include "analysis/capacity/spread.h"
#include "analysis/capacity/tally.h"
#include "analysis/capacity/waits.h"

struct capacity_study {
    job_query window;
    job_query wanted;
    GArray *shapes; /* node_shape */
    site_advisor *advisor;
    site_tally *tally;
    month_totals *months;
    queue_waits *waits;
    sample_spool *spool;
    gint64 first_start;
    gint64 last_end;
    gint64 unsized_jobs;
    gint64 unscheduled_jobs;
};

capacity_study *capacity_new(const site_config *config, const job_query *window)
{
    gint64 end = window->until != QUERY_NO_END ? window->until : g_get_real_time() / G_USEC_PER_SEC;
    capacity_study *study = g_new(capacity_study, 1);
    *study = (capacity_study){
        .window = *window,
        .wanted = advice_evidence_query(config, window, end),
        .shapes = g_array_new(FALSE, FALSE, sizeof(node_shape)),
        .advisor = advisor_new(config, CAPACITY_WORKLOAD_LIMIT),
        .tally = tally_new(config),
        .months = months_new(),
        .waits = waits_new(),
        .spool = spool_new(),
        .first_start = G_MAXINT64,
        .last_end = UNKNOWN,
    };
    return study;
}

void capacity_free(capacity_study *study)
{
    if (!study)
        return;
    g_array_unref(study->shapes);
    advisor_free(study->advisor);
    tally_free(study->tally);
    months_free(study->months);
    waits_free(study->waits);
    spool_free(study->spool);
    g_free(study);
}

gboolean capacity_add_shape(capacity_study *study, node_shape shape)
{
    for (guint i = 0; i < study->shapes->len; i++) {
        node_shape known = g_array_index(study->shapes, node_shape, i);
        if (known.cores == shape.cores && known.bytes == shape.bytes)
            return TRUE;
    }
    if (study->shapes->len == CAPACITY_SHAPE_LIMIT)
        return FALSE;
    g_array_append_val(study->shapes, shape);
    return TRUE;
}

const job_query *capacity_query(const capacity_study *study)
{
    return &study->wanted;
}

/* Slurm does not record where tasks ran, so its bound on an MPI job's busiest node is close to the
 * whole job's peak. Taken as it is, that would buy large nodes for jobs that never filled small
 * ones. Such a job is taken to be spread evenly, within the request that it ran in. */
static void spread_evenly(const job_record *job, job_sample *sample)
{
    if (job->nodes <= 1 || job->peak_low_bytes == job->peak_bytes || sample->node_peak_bytes <= 0 ||
        job->request.scope == SCOPE_UNKNOWN)
        return;
    if (job->requested_bytes >= job->peak_bytes)
        sample->need_bytes = MIN(job->need_bytes, job->requested_bytes);
    sample->node_peak_bytes = MIN(job->node_peak_bytes, divide_up(sample->need_bytes, job->nodes));
}

static job_sample sample_of(const job_record *job, gint64 workload_number, guint group)
{
    gboolean trusted = job_has_trusted_peak(job);
    job_sample sample = {
        .workload = workload_number,
        .end = job->end,
        .requested_bytes = job->requested_bytes,
        .peak_bytes = trusted ? job->peak_bytes : UNKNOWN,
        .node_peak_bytes = trusted ? job->node_peak_bytes : UNKNOWN,
        .need_bytes = trusted ? job->need_bytes : UNKNOWN,
        .elapsed_s = MAX(job->elapsed_s, 0),
        .cores = MAX(job->cores, 0),
        .nodes = MAX(job->nodes, 0),
        .group = group,
        .peak_kind = job->peak_kind,
        .quality = job->quality,
    };
    spread_evenly(job, &sample);
    return sample;
}

gboolean capacity_add(job_record *job, void *data, GError **error)
{
    capacity_study *study = data;
    gint64 workload_number = advisor_add(study->advisor, job);
    guint group = 0;
    if (!query_matches(&study->window, job))
        return TRUE;
    if (!tally_count(study->tally, job, &group, error))
        return FALSE;
    months_add(study->months, job);
    waits_add(study->waits, job);

    job_sample sample = sample_of(job, workload_number, group);
    study->unsized_jobs += job->cores <= 0 || job->elapsed_s < 0 || job->end < 0;
    study->unscheduled_jobs += job->requested_bytes > 0 && job->request.unscheduled;
    if (sample.end >= 0 && sample.elapsed_s > 0) {
        study->first_start = MIN(study->first_start, sample.end - sample.elapsed_s);
        study->last_end = MAX(study->last_end, sample.end);
    }
    return spool_add(study->spool, &sample, error);
}

/* The work on the samples, in two halves that write to nothing in common. */
typedef struct {
    capacity_study *study;
    time_grid grid;
    cluster_sizing *sizing; /* the first half, with the workloads' gains */
    spreads *spreads;       /* the rest are the second */
    site_load *load;
    double resized_core_s;
    double unadvised_core_s;
} sample_work;

/* Returns the job's workload, or NULL if that was dropped. */
static const workload_decision *size_job(const sample_work *work, const job_sample *sample,
                                         sized_job *job)
{
    const workload_decision *advised = advisor_find(work->study->advisor, sample->workload);
    *job = (sized_job){
        .sample = sample,
        .core_s = (double)sample->cores * (double)sample->elapsed_s,
        .stint = time_grid_stint(&work->grid, sample->end - sample->elapsed_s, sample->end),
        .bytes = {sample->requested_bytes, advisor_resize(advised, sample->requested_bytes)},
    };
    tally_locate(work->study->tally, job);
    return advised;
}

static void size_sample(const job_sample *sample, void *data)
{
    const sample_work *work = data;
    sized_job job;
    advisor_credit(size_job(work, sample, &job), &job);
    sizing_add(work->sizing, &job);
}

static void describe_sample(const job_sample *sample, void *data)
{
    sample_work *work = data;
    sized_job job;
    const workload_decision *advised = size_job(work, sample, &job);
    work->resized_core_s += job.bytes[AS_REQUESTED] != job.bytes[AS_ADVISED] ? job.core_s : 0;
    work->unadvised_core_s += advised ? 0 : job.core_s;
    tally_add(work->study->tally, &job);
    spreads_add(work->spreads, &job);
    load_add(work->load, &job);
}

/* Returns a GError, or NULL. */
static gpointer size_all(gpointer data)
{
    /* A copy on this thread's stack shares no cache line with the other's sums. */
    sample_work work = *(const sample_work *)data;
    GError *error = NULL;
    spool_visit(work.study->spool, size_sample, &work, &error);
    return error;
}

static gboolean visit_samples(sample_work *work, GError **error)
{
    sample_work first_half = *work;
    GThread *helper = g_thread_new("sizing", size_all, &first_half);
    gboolean ok = spool_visit(work->study->spool, describe_sample, work, error);
    g_autoptr(GError) failure = g_thread_join(helper);
    if (!ok || !failure)
        return ok;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static void choose_shapes(capacity_study *study, capacity_report *report)
{
    report->shapes_given = study->shapes->len > 0;
    for (guint i = 0; !report->shapes_given && i < capacity_rows(report, TABLE_PARTITIONS); i++) {
        const capacity_group *partition = capacity_row(report, TABLE_PARTITIONS, i);
        if (node_is_known(partition->node))
            capacity_add_shape(study, partition->node);
    }
}

/* The period is the part of the window that the jobs span, so that a window reaching past the
 * records does not water down the load. */
static time_grid open_summary(const capacity_study *study, capacity_summary *summary)
{
    gint64 since = MAX(study->first_start, study->window.since);
    gboolean any = study->last_end > since;
    time_grid grid = any ? time_grid_over(since, study->last_end) : time_grid_over(0, 0);
    *summary = (capacity_summary){
        .since = any ? grid.since : UNKNOWN,
        .until = any ? grid.until : UNKNOWN,
        .step_s = any ? grid.step_s : UNKNOWN,
        .unsized_jobs = study->unsized_jobs,
        .unscheduled_jobs = study->unscheduled_jobs,
        .stand_in_share = NAN,
        .unknown_memory_share = NAN,
        .mean_cores = NAN,
        .busy_cores = UNKNOWN,
        .buy_per_core_bytes = {UNKNOWN, UNKNOWN},
    };
    return grid;
}

static void report_work(const sample_work *work, capacity_report *report)
{
    const capacity_study *study = work->study;
    capacity_summary *summary = capacity_summary_of(report);
    summary->resized_share = fraction_of(work->resized_core_s, summary->usage.core_s);
    summary->unadvised_share = fraction_of(work->unadvised_core_s, summary->usage.core_s);
    tally_report(study->tally, report);
    advisor_report(study->advisor, report);
    months_report(study->months, report);
    waits_report(study->waits, report);
    spreads_report(work->spreads, report);
    if (work->grid.steps == 0)
        return;
    const GArray *shapes = study->shapes;
    load_report(work->load, shapes->len > 0 ? g_array_index(shapes, node_shape, 0).bytes : UNKNOWN,
                report);
    sizing_report(work->sizing, report);
}

capacity_report *capacity_finish(capacity_study *study, GError **error)
{
    g_autoptr(capacity_report) report = capacity_report_new();
    time_grid grid = open_summary(study, capacity_summary_of(report));
    tally_close(study->tally, report);
    choose_shapes(study, report);
    advisor_decide(study->advisor);

    g_autoptr(cluster_sizing) sizing = sizing_new(&grid, study->shapes);
    g_autoptr(spreads) sizes = spreads_new(capacity_rows(report, TABLE_PARTITIONS));
    g_autoptr(site_load) load = load_new(&grid);
    sample_work work = {study, grid, sizing, sizes, load};
    if (!spool_settle(study->spool, error) || !visit_samples(&work, error))
        return NULL;
    report_work(&work, report);
    return g_steal_pointer(&report);
}

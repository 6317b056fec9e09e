#include "analysis/capacity/capacity.h"

#include <math.h>

#include "analysis/capacity/intake.h"
#include "analysis/capacity/months.h"
#include "analysis/capacity/replay.h"

struct capacity_study {
    job_query window;
    job_query wanted;
    GArray *shapes; /* node_shape */
    site_roster *roster;
    run_intake *intake;
    site_tally *tally;
    month_totals *months;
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
        .roster = roster_new(CAPACITY_WORKLOAD_LIMIT),
        .tally = tally_new(config),
        .months = months_new(),
        .spool = spool_new(),
        .first_start = G_MAXINT64,
        .last_end = UNKNOWN,
    };
    study->intake = intake_new(config, study->roster, spool_add, study->spool);
    return study;
}

void capacity_free(capacity_study *study)
{
    if (!study)
        return;
    g_array_unref(study->shapes);
    intake_free(study->intake);
    roster_free(study->roster);
    tally_free(study->tally);
    months_free(study->months);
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

static void take_sample(const job_record *job, guint group, job_sample *sample)
{
    gboolean trusted = job_has_trusted_peak(job);
    *sample = (job_sample){
        .group = group,
        .end = job->end,
        .wait_s = job->submit > 0 && job->start >= job->submit ? job->start - job->submit : UNKNOWN,
        .elapsed_s = MAX(job->elapsed_s, 0),
        .cores = MAX(job->cores, 0),
        .nodes = MAX(job->nodes, 0),
        .peak_kind = job->peak_kind,
        .quality = job->quality,
        .requested_bytes = job->requested_bytes,
        .peak_bytes = trusted ? job->peak_bytes : UNKNOWN,
        .need_bytes = trusted ? job->need_bytes : UNKNOWN,
        .node_peak_bytes = trusted ? job->node_peak_bytes : UNKNOWN,
    };
    spread_evenly(job, sample);
}

gboolean capacity_add(job_record *job, void *data, GError **error)
{
    capacity_study *study = data;
    if (!query_matches(&study->window, job))
        return intake_add(study->intake, job, NULL, error);
    guint group = 0;
    if (!tally_count(study->tally, job, &group, error))
        return FALSE;
    months_add(study->months, job);

    job_sample sample;
    take_sample(job, group, &sample);
    study->unsized_jobs += job->cores <= 0 || job->elapsed_s < 0 || job->end < 0;
    study->unscheduled_jobs += job->requested_bytes > 0 && job->request.unscheduled;
    if (sample.end >= 0 && sample.elapsed_s > 0) {
        study->first_start = MIN(study->first_start, sample.end - sample.elapsed_s);
        study->last_end = MAX(study->last_end, sample.end);
    }
    return intake_add(study->intake, job, &sample, error);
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

capacity_report *capacity_finish(capacity_study *study, GError **error)
{
    g_autoptr(capacity_report) report = capacity_report_new();
    time_grid grid = open_summary(study, capacity_summary_of(report));
    tally_close(study->tally, report);
    choose_shapes(study, report);
    months_report(study->months, report);

    if (!intake_flush(study->intake, error) || !spool_settle(study->spool, error))
        return NULL;
    g_autoptr(site_advisor) advisor = advisor_new(roster_close(study->roster));
    replay_plan plan = {study->spool, study->tally, advisor, study->shapes, grid};
    return replay_samples(&plan, report, error) ? g_steal_pointer(&report) : NULL;
}

/* advice_fixture.h - invented histories, and the advice that a report gives on them. */
#ifndef MEMREPORT_ADVICE_FIXTURE_H
#define MEMREPORT_ADVICE_FIXTURE_H

#include "unit.h"

#include "analysis/summary.h"

#define FIXTURE_START ((gint64)1739174400)

/* A completed one-hour Slurm job of four cores with --mem-per-cpu. */
static inline job_record fixture_job(const char *name, gint64 requested_bytes, gint64 peak_bytes)
{
    job_record job = job_unknown;
    job.scheduler = SCHEDULER_SLURM;
    job.user = "alice";
    job.name = name;
    job.state = STATE_COMPLETED;
    job.elapsed_s = HOUR_S;
    job.cores = 4;
    job.nodes = 1;
    job.request.scope = SCOPE_CORE;
    job.requested_bytes = requested_bytes;
    job.peak_bytes = peak_bytes;
    return job;
}

static inline GArray *history_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(job_record));
}

/* Adds copies of job, each submitted a minute after the one before has ended. */
static inline void history_add(GArray *history, job_record job, int copies)
{
    for (int i = 0; i < copies; i++) {
        guint last = history->len - 1;
        job.submit = job.start =
            history->len > 0 ? g_array_index(history, job_record, last).end + 60 : FIXTURE_START;
        job.end = job.start + job.elapsed_s;
        job_record complete = job;
        job_complete(&complete);
        g_array_append_val(history, complete);
    }
}

static inline site_report *history_report_for(const site_config *config, const GArray *history,
                                              const job_query *window)
{
    g_autoptr(summary) totals = summary_new(config, window, SUMMARY_WORKLOADS);
    for (guint i = 0; i < history->len; i++) {
        job_record job = g_array_index(history, job_record, i);
        if (query_matches(summary_query(totals), &job))
            assert_true(summary_add(&job, totals, NULL));
    }
    return summary_finish(totals, NULL);
}

/* A NULL config is the default one. */
static inline site_report *history_report(const site_config *config, const GArray *history)
{
    g_autoptr(site_config) plain = config_new();
    job_query window = query_everything;
    window.running = TRUE;
    return history_report_for(config ? config : plain, history, &window);
}

static inline const user_report *first_user(const site_report *report)
{
    assert_true(report->users->len > 0);
    return report->users->pdata[0];
}

static inline const workload_report *only_workload(const site_report *report)
{
    assert_int_equal(first_user(report)->workloads->len, 1);
    return first_user(report)->workloads->pdata[0];
}

#endif

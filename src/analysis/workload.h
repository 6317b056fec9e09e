/* workload.h - gather one workload's runs, and report on it. */
#ifndef MEMREPORT_WORKLOAD_H
#define MEMREPORT_WORKLOAD_H

#include "analysis/advice.h"

/* Starts zeroed. */
typedef struct {
    workload_report *report; /* in the making */
    job_record *newest;      /* the report's */
    evidence runs;
    workload_kind kind; /* of the newest run */
    advice_cause cause;
    gint64 window_s;
    gint64 peak_rank; /* of the run that the report's peak comes from */
} workload;

/* Call before the first run. The report's note has note_size bytes, and starts zeroed. */
void workload_start(workload *work, const job_record *job, size_t note_size);

/* job->workload must be set. A run outside the window is evidence only. */
void workload_add(workload *work, const job_record *job, workload_kind kind, const run_facts *run,
                  gboolean in_window);

/* Advises, given all the runs of the workload's user. The report then lacks only its words. */
void workload_judge(workload *work, const site_config *config, const evidence *all_runs);

/* Adds those, and hands the report over. */
workload_report *workload_finish(workload *work, const site_config *config,
                                 const evidence *all_runs);

void workload_clear(workload *work);

#endif

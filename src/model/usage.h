/* usage.h - totals over any set of jobs. */
#ifndef MEMREPORT_USAGE_H
#define MEMREPORT_USAGE_H

#include "model/job.h"

/* Starts zeroed. A job is scored if it has a request and a trusted peak. */
typedef struct {
    gint64 jobs;
    gint64 measured_jobs; /* with a trusted peak */
    gint64 bounded_jobs;  /* those of them whose peak is only an upper bound */
    gint64 killed_jobs;
    gint64 unrequested_jobs;
    gboolean knows_requested;          /* some job has a run time and a request */
    gboolean knows_core_s;             /* some job has a run time and a core count */
    byte_seconds requested;            /* all memory held, measured or not */
    byte_seconds scored[MEMORY_KINDS]; /* held by scored jobs, by the kind of their peak */
    byte_seconds used[MEMORY_KINDS];   /* their peaks x run time */
    byte_seconds unused;               /* held above the peak; overruns do not offset it */
    double core_s;
    double measured_core_s; /* of jobs with a trusted peak */
    double cpu_s;
    double cpu_core_s; /* of jobs whose CPU time is known */
} usage_totals;

void usage_add(usage_totals *totals, const job_record *job);

/* The two halves of usage_add, for splitting a job's time between periods. */
void usage_count(usage_totals *totals, const job_record *job);
void usage_add_time(usage_totals *totals, const job_record *job, gint64 seconds);

void usage_merge(usage_totals *totals, const usage_totals *more);

/* Over both kinds of peak; say which with usage_kind_word. */
byte_seconds usage_scored(const usage_totals *totals);
byte_seconds usage_used(const usage_totals *totals);

/* "resident", "virtual", "mixed", or "" if nothing was scored. */
const char *usage_kind_word(const usage_totals *totals);

/* Fractions, or NAN. */
double usage_efficiency(const usage_totals *totals);
double usage_cpu_efficiency(const usage_totals *totals);
double usage_measured_share(const usage_totals *totals); /* of core-hours */

#endif

/* job_view.h - single jobs with their arithmetic, arrays, and lists of running jobs. */
#ifndef MEMREPORT_JOB_VIEW_H
#define MEMREPORT_JOB_VIEW_H

#include "model/report.h"
#include "render/terminal.h"

/* workload is the one that the job belongs to, or NULL. A running job gets no advice from it. */
void job_print(const terminal *screen, const job_record *job, const workload_report *workload);

/* The advice lines of job_print alone. */
void job_print_advice(const terminal *screen, const workload_report *workload);

/* tasks holds the job_record of each run in one array. */
void array_print(const terminal *screen, const GPtrArray *tasks, const workload_report *workload);

/* A table of job_record, with a warning for each that is near its limit. */
void running_print(const terminal *screen, const GPtrArray *jobs);

/* Warns if a running job is near its limit, and returns whether it did. */
gboolean running_warn(const terminal *screen, const job_record *job);

/* The peak so far over the request, or NAN. */
double running_share(const job_record *job);

#endif

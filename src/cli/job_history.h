/* job_history.h - the workloads of single jobs.
 *
 * One job says little of its like, and a sibling may have been killed. So advice comes from the
 * owner's history, as in the report: up to now, or for an old job the look-back after it. */
#ifndef MEMREPORT_JOB_HISTORY_H
#define MEMREPORT_JOB_HISTORY_H

#include "cli/cli.h"
#include "model/report.h"

typedef struct job_history job_history;

/* context is borrowed. Its sources are read when a workload is asked for, unless they are a pipe:
 * then the caller passes every job to job_history_add. */
job_history *job_history_new(const cli_context *context, gboolean from_pipe);

/* Accepts NULL. */
void job_history_free(job_history *history);

/* Does nothing but for a pipe. */
gboolean job_history_add(job_history *history, job_record *job, GError **error);

/* Call for each job whose workload will be asked for, before the first is. */
void job_history_want(job_history *history, const job_record *job);

/* Sets *found to the job's workload, borrowed until the next call, or to NULL if it has none. */
gboolean job_history_find(job_history *history, const job_record *job,
                          const workload_report **found, GError **error);

#endif

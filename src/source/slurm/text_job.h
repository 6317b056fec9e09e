/* text_job.h - fill a run from the rows of sacct and sstat. */
#ifndef MEMREPORT_SLURM_TEXT_JOB_H
#define MEMREPORT_SLURM_TEXT_JOB_H

#include "source/slurm/text_row.h"

/* Whether the row's table has only fields that sstat prints. */
gboolean text_row_is_sstat(const text_row *row);

/* Fails, naming them, if a job's row lacks columns without which its figures would mislead. */
gboolean text_job_check_columns(const text_row *row, GError **error);

/* Starts run from a job's row. FALSE if the job never ran. owners is from owners.h. */
gboolean text_job_start(slurm_run *run, const text_row *row, GHashTable *owners);

/* A step's row as a step of run, which keeps its strings. */
slurm_step text_job_step(slurm_run *run, const text_row *row, gboolean detail);

/* Gives run the steps that sstat reported in live, in place of those that sacct left open. Of two
 * reports on one step, the fuller stands. */
gboolean text_job_merge(slurm_run *run, const slurm_step *live, GError **error);

#endif

/* job_columns.h - the columns of a job and of a set of jobs. */
#ifndef MEMREPORT_JOB_COLUMNS_H
#define MEMREPORT_JOB_COLUMNS_H

#include "model/column.h"
#include "model/job.h"

/* Over a job_record. They hold all of it but the detail, so an export reads back whole. */
extern const column job_columns[];

/* Whether a reader takes this job column from a file. It does not take what is derived, nor the
 * workload, which follows from the name by the rules of the site that reads it. */
static inline gboolean job_column_is_read(const column *definition)
{
    return !definition->derive && definition->offset != offsetof(job_record, workload);
}

/* Over a usage_totals. */
extern const column usage_columns[];

#endif

/* job_columns.h - the columns of a job and of a set of jobs. */
#ifndef MEMREPORT_JOB_COLUMNS_H
#define MEMREPORT_JOB_COLUMNS_H

#include "model/column.h"

/* Over a job_record. They hold all of it but the detail, so an export reads back whole. */
extern const column job_columns[];

/* Over a usage_totals. */
extern const column usage_columns[];

#endif

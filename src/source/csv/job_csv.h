/* job_csv.h - jobs from memreport's own job CSV. */
#ifndef MEMREPORT_JOB_CSV_H
#define MEMREPORT_JOB_CSV_H

#include "source/reader.h"

extern const file_format job_csv_format;

/* Whether job's row would be within this reader's limits. */
gboolean job_csv_can_hold(const job_record *job);

#endif

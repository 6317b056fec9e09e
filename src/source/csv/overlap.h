/* overlap.h - runs that stand in several job CSVs, as they do in exports of overlapping windows. */
#ifndef MEMREPORT_CSV_OVERLAP_H
#define MEMREPORT_CSV_OVERLAP_H

#include "model/job.h"

typedef struct csv_overlap csv_overlap;

csv_overlap *csv_overlap_new(void);
void csv_overlap_free(csv_overlap *overlap);

/* Call before each file. */
void csv_overlap_next_file(csv_overlap *overlap);

/* Whether an earlier file had this run, which is otherwise remembered. Within one file, and
 * without an id and an end, like rows may well be different jobs. */
gboolean csv_overlap_repeats(csv_overlap *overlap, const job_record *job);

#endif

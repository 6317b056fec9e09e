/* day_writer.h - replace one archived day with a version that has more or better rows. */
#ifndef MEMREPORT_ARCHIVE_DAY_WRITER_H
#define MEMREPORT_ARCHIVE_DAY_WRITER_H

#include "source/archive/store.h"

/* Sets job->workload, which sources leave empty. */
typedef struct {
    void (*apply)(void *data, job_record *job);
    void *data;
} workload_labeller;

typedef struct {
    gint64 day;
    GPtrArray *added;     /* job_record */
    GHashTable *replaced; /* job_record, by row */
} day_changes;

/* On failure the day is as it was. */
gboolean day_write(const archive_store *store, const day_changes *changes,
                   const workload_labeller *labeller, GError **error);

#endif

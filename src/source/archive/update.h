/* update.h - bring the archive up to date with a stream of jobs. */
#ifndef MEMREPORT_ARCHIVE_UPDATE_H
#define MEMREPORT_ARCHIVE_UPDATE_H

#include "source/archive/day_writer.h"

typedef struct archive_update archive_update;

typedef struct {
    gint64 read;
    gint64 added;
    gint64 updated; /* by late steps, or by a change in the configuration */
    gint64 kept;    /* as archived, because the source has lost part of them */
} archive_counts;

/* store, which must be open to write, is borrowed. Jobs that it cannot take go to log. */
archive_update *archive_update_new(const archive_store *store, workload_labeller labeller,
                                   read_log *log);

/* A job_sink that never fails: one damaged day must not keep the others from being archived. */
gboolean archive_update_add(job_record *job, void *data, GError **error);

/* Writes what is left. Fails with the first fault if any day could not be read or written. */
gboolean archive_update_finish(archive_update *update, archive_counts *counts, GError **error);

/* Accepts NULL. */
void archive_update_free(archive_update *update);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive_update, archive_update_free)

#endif

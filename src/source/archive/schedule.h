/* schedule.h - how far back a routine run of the archiver reads. */
#ifndef MEMREPORT_ARCHIVE_SCHEDULE_H
#define MEMREPORT_ARCHIVE_SCHEDULE_H

#include "source/archive/store.h"

/* The earliest end to read from. That is QUERY_NO_START, since a record may be late by any time,
 * unless the source is large and was read whole within the week. */
gint64 schedule_read_since(const archive_store *store, gint64 now);

/* Call once all of a source's jobs are safely archived. */
void schedule_note_full_read(const archive_store *store, gint64 now, gint64 jobs);

#endif

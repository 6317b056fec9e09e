/* read_log.h - what a read has to say besides its jobs. Not thread-safe. */
#ifndef MEMREPORT_READ_LOG_H
#define MEMREPORT_READ_LOG_H

#include <glib.h>

typedef struct {
    GPtrArray *assumptions; /* sentences that the report must state, each once */
    GPtrArray *versions;    /* what wrote the records, such as "Slurm 22.05", each once */
    gint64 skipped;         /* malformed records */
    GPtrArray *skips;       /* the first few, as "place: cause" */
} read_log;

read_log *read_log_new(void);

/* Accepts NULL. */
void read_log_free(read_log *log);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(read_log, read_log_free)

/* These format their text on every call: keep them off the path of each job. */
void read_log_assume(read_log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);
void read_log_version(read_log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts a record as skipped. A line of 0 is left out of the place. */
void read_log_skip(read_log *log, const char *place, gint64 line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif

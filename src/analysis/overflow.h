/* overflow.h - group any number of jobs in bounded memory.
 *
 * The caller has a table of groups. Once it is full it admits no group and drops none, and the jobs
 * of other groups are set aside here, in a scratch file. They come back a part at a time, so that
 * every group is seen whole. */
#ifndef MEMREPORT_OVERFLOW_H
#define MEMREPORT_OVERFLOW_H

#include "model/job.h"

#define OVERFLOW_MOST_GROUPS 50000

typedef struct job_overflow job_overflow;

job_overflow *overflow_new(void);

/* Keeps all of the job but its detail. key is a hash of what defines its group. */
gboolean overflow_add(job_overflow *overflow, guint64 key, const job_record *job, GError **error);

gboolean overflow_is_empty(const job_overflow *overflow);

/* Finishes the groups in the caller's table, and empties it. */
typedef gboolean (*overflow_flush)(void *data, GError **error);

/* Flushes; then passes each part to add, which may set jobs aside again, and does the same. */
gboolean overflow_drain(job_overflow *overflow, job_sink add, overflow_flush flush, void *data,
                        GError **error);

/* Accepts NULL. */
void overflow_free(job_overflow *overflow);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_overflow, overflow_free)

#endif

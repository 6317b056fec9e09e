/* overflow.h - set jobs aside in a scratch file, and take them back one bin at a time. */
#ifndef MEMREPORT_OVERFLOW_H
#define MEMREPORT_OVERFLOW_H

#include "model/job.h"

#define OVERFLOW_BINS 256

typedef struct job_overflow job_overflow;

job_overflow *overflow_new(void);

/* Keeps all of the job but its detail. */
gboolean overflow_add(job_overflow *overflow, guint8 bin, const job_record *job, GError **error);

gboolean overflow_replay(const job_overflow *overflow, guint8 bin, job_sink sink, void *data,
                         GError **error);

/* Accepts NULL. */
void overflow_free(job_overflow *overflow);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_overflow, overflow_free)

#endif

/* spool.h - keep any number of samples in bounded memory.
 *
 * Past the first few megabytes they go to a private, nameless file in $TMPDIR or /var/tmp. */
#ifndef MEMREPORT_SPOOL_H
#define MEMREPORT_SPOOL_H

#include "analysis/capacity/sample.h"

typedef struct sample_spool sample_spool;

sample_spool *spool_new(void);

/* Accepts NULL. */
void spool_free(sample_spool *spool);

/* A sample_sink; data is the spool. */
gboolean spool_add(const job_sample *sample, void *data, GError **error);

/* Waits until all is written. Call it between adding and visiting. */
gboolean spool_settle(sample_spool *spool, GError **error);

typedef void (*spool_visitor)(const job_sample *sample, void *data);

/* Passes on the samples in one of several parts, counted from 0, which together hold them all.
 * Several threads may do this at once. */
gboolean spool_visit(const sample_spool *spool, size_t part, size_t parts, spool_visitor visit,
                     void *data, GError **error);

#endif

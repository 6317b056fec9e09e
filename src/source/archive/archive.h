/* archive.h - jobs kept under state_dir after the scheduler has purged them. */
#ifndef MEMREPORT_ARCHIVE_H
#define MEMREPORT_ARCHIVE_H

#include "source/source.h"

/* Reads live, a list of job_source, together with the archive if the caller can read one. No job
 * comes twice, and a measured peak wins over a purged one. */
gboolean archive_read_with(const GPtrArray *live, const read_request *request, GError **error);

/* The days that the archive spans, as their UTC noons. FALSE if the caller can read none. */
gboolean archive_find_span(const site_config *config, gint64 *first, gint64 *last);

#endif

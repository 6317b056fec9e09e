/* source.h - choose the sources to read, and read them. */
#ifndef MEMREPORT_SOURCE_H
#define MEMREPORT_SOURCE_H

#include "source/reader.h"

/* Either files, or a database or command to ask. */
typedef struct {
    char *name; /* for messages */

    char **paths;
    gint64 bytes;        /* in those, all of which finding the extent reads */
    gboolean single_use; /* a pipe */

    gboolean (*ask)(const read_request *request, GError **error);
    gboolean (*ask_extent)(const read_request *request, source_extent *extent, GError **error);
} job_source;

gboolean source_read(const job_source *source, const read_request *request, GError **error);

/* FALSE where finding out would be too slow, or would consume the input. */
static inline gboolean source_tells_extent(const job_source *source)
{
    return source->paths ? !source->single_use : source->ask_extent != NULL;
}

/* For a source that tells it. */
gboolean source_find_extent(const job_source *source, const read_request *request,
                            source_extent *extent, GError **error);

/* This host's scheduler, found as its own tools find it, or SCHEDULER_UNKNOWN. */
scheduler_kind source_find_scheduler(void);

/* Each returns a list of job_source that owns them. */

/* The files named on the command line. */
GPtrArray *sources_from_inputs(char **paths);

/* The configured sources, or with none the site's scheduler, found as its own tools find it.
 * They cover finished jobs, running ones or both, as query wants. Fails if there is none. */
GPtrArray *sources_of_site(const site_config *config, const job_query *query, GError **error);

/* Reads them all, and stops at the first failure. */
gboolean sources_read(const GPtrArray *sources, const read_request *request, GError **error);

#endif

/* reader.h - what every reader is given, and what it provides. */
#ifndef MEMREPORT_READER_H
#define MEMREPORT_READER_H

#include "config/config.h"
#include "model/query.h"
#include "model/read_log.h"
#include "source/input.h"

typedef struct {
    const site_config *config;
    const job_query *query;
    read_log *log;
    job_sink sink;
    void *data;
} read_request;

/* Completes job with job_complete and passes it on, if the query wants it. A job that never
 * started is not for this function: it has no row. */
static inline gboolean reader_emit(const read_request *request, job_record *job, GError **error)
{
    if (!query_matches(request->query, job))
        return TRUE;
    job_complete(job);
    return request->sink(job, request->data, error);
}

/* A format of file. One reader takes all the files of a source that are in its format, because
 * a job's records may lie in two of them. */
typedef struct {
    const char *name; /* "Grid Engine accounting" */
    /* Whether head, the start of a file, is this format. Also claims near misses, so that read
     * can say what is wrong with them. */
    gboolean (*recognise)(span head);
    /* Optional. Returns state for the other three, or NULL with error set. */
    void *(*begin)(const read_request *request, GError **error);
    gboolean (*read)(void *state, const read_request *request, input *in, GError **error);
    /* Optional. Emits what was held back. */
    gboolean (*finish)(void *state, const read_request *request, GError **error);
    void (*free)(void *state);
} file_format;

/* What a source holds, whatever the query. */
typedef struct {
    gint64 first_end; /* UNKNOWN if it is empty */
    gint64 last_end;
    gboolean knows_user; /* the query's user appears somewhere in it */
} source_extent;

#endif

/* query.h - which jobs are wanted. */
#ifndef MEMREPORT_QUERY_H
#define MEMREPORT_QUERY_H

#include "model/job.h"

#define QUERY_NO_START ((gint64)0)
#define QUERY_NO_END G_MAXINT64

/* Strings are borrowed, and NULL selects all. A source may use any of this to skip work;
 * query_matches has the last word. */
typedef struct {
    const char *user;
    const char *account;
    const char *partition;
    const char *cluster;
    const char *const *job_ids; /* an array's or heterogeneous job's id selects all its parts */
    gint64 since;               /* a finished job is wanted if since <= end < until */
    gint64 until;
    gboolean finished;
    gboolean running;
    gboolean detail; /* fill in job_record.detail */
} job_query;

/* Every finished job. */
extern const job_query query_everything;

gboolean query_matches(const job_query *query, const job_record *job);

static inline gboolean query_covers(const job_query *query, gint64 end)
{
    return end >= query->since && end < query->until;
}

#endif

/* matcher.h - pair the jobs of a live source with archived rows, each row with at most one. */
#ifndef MEMREPORT_ARCHIVE_MATCHER_H
#define MEMREPORT_ARCHIVE_MATCHER_H

#include "source/archive/store.h"

typedef struct archive_matcher archive_matcher;

/* Only rows that query may match take part. Both are borrowed. */
archive_matcher *matcher_new(const archive_store *store, const job_query *query);

/* Accepts NULL. */
void matcher_free(archive_matcher *matcher);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive_matcher, matcher_free)

typedef enum {
    MATCH_NONE,     /* no row is left that is this run */
    MATCH_LIVE,     /* the job holds all that its row does, and takes its place */
    MATCH_ARCHIVED, /* the row holds something that the job has lost */
} match_kind;

typedef struct {
    match_kind kind;
    guint row;
    guint32 content; /* the row's fingerprint_content */
} archive_match;

/* job must have an end. Fails if its day's file is damaged. */
gboolean matcher_pair(archive_matcher *matcher, const job_record *job, archive_match *match,
                      GError **error);

/* Passes on the day's rows whose place no job took. Opens its file only if there are any. Call it
 * once for a day, after the last pairing. */
gboolean matcher_read_rest(archive_matcher *matcher, gint64 day, job_sink sink, void *data,
                           GError **error);

#endif

/* fingerprint.h - enough of an archived job to know it again, without reading its row. */
#ifndef MEMREPORT_ARCHIVE_FINGERPRINT_H
#define MEMREPORT_ARCHIVE_FINGERPRINT_H

#include "model/query.h"

/* Saved as it lies in memory: after any change to it or to its hashes, change DIGEST_MAGIC. */
typedef struct {
    guint64 identity;
    gint64 peak_bytes;
    float bounds;  /* the lower bound plus the busiest node's */
    guint32 cpu_s; /* plus one, and held at the largest value */
    guint32 content;
    guint32 id_number; /* from here on, hashes and figures to select by */
    guint32 raw_id;
    guint32 user;
    guint16 account;
    guint16 partition;
    guint32 cluster : 11;
    guint32 second_of_day : 17;
    guint32 peak_kind : 2;
    guint32 trusted : 1;
    guint32 killed : 1;
} fingerprint;

/* job must have an end. */
fingerprint fingerprint_of(const job_record *job);

/* The same for one run, however much of it has been purged. Ids come round again, and a requeued
 * job has several runs, so the times are part of it. */
guint64 fingerprint_identity(const job_record *job);

/* The same for two records that would be archived as the same row. */
guint32 fingerprint_content(const job_record *job);

/* Whether live lacks something that was measured when the same run was archived. */
gboolean fingerprint_knows_more(const fingerprint *archived, const job_record *live);

typedef struct {
    const job_query *query;
    fingerprint wanted;
} fingerprint_filter;

/* query is borrowed. */
fingerprint_filter fingerprint_filter_for(const job_query *query);

/* TRUE for every job of that day that the query matches, and for very few others. */
gboolean fingerprint_may_match(const fingerprint_filter *filter, gint64 day,
                               const fingerprint *archived);

#endif

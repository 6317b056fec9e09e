/* shortlist.h - the workloads of one user that matter most, where there are too many to list. */
#ifndef MEMREPORT_SHORTLIST_H
#define MEMREPORT_SHORTLIST_H

#include "model/report.h"

/* The weight of a workload that must be listed. It takes up none of the room. */
#define WEIGHT_PINNED ((byte_seconds)1 << 126)

/* Starts zeroed. What it keeps does not depend on the order of the offers. */
typedef struct {
    GArray *entries;
    gboolean is_full; /* the first of the entries, as many as there is room for, are in order */
    gint64 others;
    usage_totals other_usage;
} shortlist;

/* Whether the workload may earn a place: by its weight, and then by the report's order. If not,
 * it is counted among the others. */
gboolean shortlist_admits(shortlist *list, guint room, const workload_report *workload,
                          byte_seconds weight);

/* Takes over a workload that was admitted. */
void shortlist_add(shortlist *list, guint room, workload_report *workload, byte_seconds weight);

/* Moves the best to the user's report, with one row for all the others. */
void shortlist_finish(shortlist *list, guint room, user_report *user);

void shortlist_clear(shortlist *list);

#endif

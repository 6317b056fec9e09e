/* capacity_words.h - the capacity report's sentences. They may hold users' bytes, and still need
 * escaping for their medium. */
#ifndef MEMREPORT_CAPACITY_WORDS_H
#define MEMREPORT_CAPACITY_WORDS_H

#include "model/capacity.h"
#include "model/query.h"
#include "util/label.h"

/* "Partition gpu, 4 Oct to 2 Jan 2027: 412 jobs, 8,010 core-hours", to g_free. */
char *capacity_heading(const capacity_report *report, const job_query *query);

/* Each returns a new list of paragraphs, which owns them. */
GPtrArray *capacity_conclusions(const capacity_report *report);
GPtrArray *capacity_assumptions(const capacity_report *report);

/* As label_percent, but never rounded up to the whole: ">99%". */
label capacity_share_label(double share);

/* "41", or with that word between the ends, "41 to 55". */
label capacity_range_label(node_range nodes, const char *between);

/* "hour", "6 hours" */
label capacity_step_label(gint64 seconds);

/* "Peaks were measured for 97% of core-hours." */
label capacity_measured_label(double share);

/* The row for all the work, or NULL. */
const capacity_spread *capacity_site_spread(const capacity_report *report, capacity_measure measure,
                                            memory_kind kind);

#endif

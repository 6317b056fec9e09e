/* capacity.h - fold a stream of jobs into the planner's report.
 *
 * The source is read once. Advice and the length of the period are known only at its end, so each
 * job leaves a sample in a spool, and most figures are worked out from that. */
#ifndef MEMREPORT_CAPACITY_H
#define MEMREPORT_CAPACITY_H

#include "config/config.h"
#include "model/capacity.h"
#include "model/query.h"

#define CAPACITY_SHAPE_LIMIT 8
#define CAPACITY_WORKLOAD_LIMIT 100000

typedef struct capacity_study capacity_study;

/* Reports on the jobs that window selects. config is borrowed. */
capacity_study *capacity_new(const site_config *config, const job_query *window);

/* Accepts NULL. */
void capacity_free(capacity_study *study);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(capacity_study, capacity_free)

/* Asks for a what-if, in place of those for the configured nodes. Ignores a shape that it has,
 * and returns FALSE past the limit. */
gboolean capacity_add_shape(capacity_study *study, node_shape shape);

/* What to read: the window, and the evidence for advice. Borrowed. */
const job_query *capacity_query(const capacity_study *study);

/* A job_sink; data is the study. The order of the jobs does not change the report. */
gboolean capacity_add(job_record *job, void *data, GError **error);

/* Call once. The report is the caller's, and outlives the study. */
capacity_report *capacity_finish(capacity_study *study, GError **error);

#endif

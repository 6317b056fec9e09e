/* summary.h - fold a stream of jobs into a report. */
#ifndef MEMREPORT_SUMMARY_H
#define MEMREPORT_SUMMARY_H

#include "config/config.h"
#include "model/query.h"
#include "model/report.h"

typedef struct summary summary;

typedef enum {
    SUMMARY_TOTALS,    /* each user's totals */
    SUMMARY_WORKLOADS, /* also their workloads, with advice */
} summary_depth;

/* Reports on the jobs that window selects. config is borrowed. */
summary *summary_new(const site_config *config, const job_query *window, summary_depth depth);

/* What to read: the window, and for advice the rest of the look-back before it. Borrowed. */
const job_query *summary_query(const summary *totals);

/* A job_sink; data is the summary. The order of the jobs does not change the report. */
gboolean summary_add(job_record *job, void *data, GError **error);

/* The key of the workload_report for the job just added: a hash of what defines the workload. */
guint64 summary_last_key(const summary *totals);

/* Call once. The report is the caller's, and outlives the summary. */
site_report *summary_finish(summary *totals);

/* Accepts NULL. */
void summary_free(summary *totals);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_free)

#endif

/* summary.h - fold a stream of jobs into a report, in bounded memory.
 *
 * Past a limit of workloads it uses a scratch file; see overflow.h. Every workload is still judged
 * on all of its runs, and only how many of them a report lists depends on the limit. */
#ifndef MEMREPORT_SUMMARY_H
#define MEMREPORT_SUMMARY_H

#include "analysis/shortlist.h"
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

/* Before the first job: another limit than OVERFLOW_MOST_GROUPS, above 0. */
void summary_set_limit(summary *totals, guint most_workloads);

/* For a caller that wants more of each workload, or a say in which are listed. */
typedef struct {
    size_t note_size;
    /* Sees each job, maybe late, with the workload's note. May be NULL. */
    void (*take_note)(void *note, const job_record *job, void *data);
    /* Past the limit, the heaviest workloads are listed. They have no words yet. May be NULL. */
    byte_seconds (*weigh)(const workload_report *workload, void *data);
    void *data;
} summary_watcher;

/* Before the first job. */
void summary_watch(summary *totals, summary_watcher watcher);

/* What to read: the window, and for advice the rest of the look-back before it. Borrowed. */
const job_query *summary_query(const summary *totals);

/* A job_sink; data is the summary. The order of the jobs does not change the report.
 * With SUMMARY_WORKLOADS it sets job->workload, which is borrowed until the next call. */
gboolean summary_add(job_record *job, void *data, GError **error);

/* Call this or the next, once. The report is the caller's, and outlives the summary. Past the
 * limit, the users share it equally: each has their first workloads listed, every one with a memory
 * kill, and a row for the others. Returns NULL if the scratch file fails. */
site_report *summary_finish(summary *totals, GError **error);

/* The workload is borrowed for the call. */
typedef gboolean (*workload_sink)(const workload_report *workload, void *data, GError **error);

/* Passes on every workload: in the report's order, or past the limit in none. */
gboolean summary_stream(summary *totals, workload_sink sink, void *data, GError **error);

/* Accepts NULL. */
void summary_free(summary *totals);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_free)

#endif

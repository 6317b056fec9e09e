/* report.h - what the analysis found: users, their workloads and the advice for each. */
#ifndef MEMREPORT_REPORT_H
#define MEMREPORT_REPORT_H

#include "model/column.h"
#include "model/usage.h"

typedef enum {
    ADVICE_NONE, /* the records do not support any */
    ADVICE_KEEP,
    ADVICE_LOWER,
    ADVICE_RAISE,
} advice_verdict;
extern const char *const advice_verdict_words[];

/* One user's like jobs on one cluster, with one core count. */
typedef struct {
    const char *name;
    /* The newest run: its cluster, user, partition, cores and request are the ones judged. */
    const job_record *newest;
    usage_totals usage; /* over the window */
    gint64 peak_bytes;  /* the largest peak in the evidence */
    gint64 need_bytes;  /* likewise; see job_record */
    memory_kind peak_kind;
    gboolean peak_is_floor;   /* the true peak may be higher, as after a kill */
    gboolean peak_is_ceiling; /* the true peak may be lower: it is only bounded */
    gint64 last_kill;         /* when the newest memory kill ended */

    advice_verdict verdict;
    gint64 advised_bytes;  /* for the whole job; UNKNOWN unless the verdict is lower or raise */
    byte_seconds saving;   /* what the window's runs would have freed */
    const char *directive; /* the option to paste, or empty */
    const char *snippet; /* the same for Nextflow or Snakemake, maybe on several lines; or empty */
    /* The evidence, to follow the name: "would have fitted in all 388 runs; the largest used
     * 3.1G a core". No full stop. */
    const char *reason;
} workload_report;

typedef struct {
    const char *user;
    GPtrArray *clusters; /* names, sorted; without the empty one */
    usage_totals usage;
    /* workload_report: those to raise first, then by saving, then by memory held. Empty in a
     * report of totals only. */
    GPtrArray *workloads;
} user_report;

/* Owns everything that it points to. */
typedef struct {
    gint64 since; /* the window; an open end is closed at the first or last job */
    gint64 until;
    GPtrArray *clusters;
    usage_totals usage;
    GPtrArray *users; /* user_report with a job in the window, most unused memory first */
} site_report;

/* Accepts NULL. */
void site_report_free(site_report *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_report, site_report_free)

/* New column lists, over a workload_report and over a user_report. */
GArray *workload_columns_new(void);
GArray *user_columns_new(void);

#endif

/* report.h - what the analysis found: users, their workloads and the advice for each. */
#ifndef MEMREPORT_REPORT_H
#define MEMREPORT_REPORT_H

#include "model/column.h"
#include "model/usage.h"

/* For a comparison function: positive if a is the larger. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum {
    ADVICE_NONE, /* the records do not support any */
    ADVICE_KEEP,
    ADVICE_LOWER,
    ADVICE_RAISE,
} advice_verdict;
extern const char *const advice_verdict_words[];

#define OTHER_WORKLOADS "(other workloads)"

/* One user's like jobs on one cluster, with one core count. */
typedef struct {
    const char *name;
    guint64 key; /* see workload_key */
    void *note;  /* see summary_watcher; NULL without one */
    /* The newest run: its cluster, user, partition, cores and request are the ones judged.
     * It has no name, comment or detail. */
    const job_record *newest;
    usage_totals usage;   /* over the window */
    byte_seconds saving;  /* what the advice would have freed in the window's runs */
    gint64 evidence_runs; /* over the look-back, which is what the advice rests on */
    gint64 last_kill;     /* when the newest memory kill ended */
    gint64 first_start;   /* of the earliest run in the evidence, or else its end */
    gint64 peak_bytes;    /* the largest peak in the evidence */
    gint64 need_bytes;    /* likewise (see job_record), or the request of a killed run */
    memory_kind peak_kind;
    gboolean peak_is_floor;   /* the true peak may be higher, as after a kill */
    gboolean peak_is_ceiling; /* the true peak may be lower: it is only bounded */
    gboolean is_catch_all;    /* unrelated jobs share its name */
    gboolean is_others;       /* it is only the usage of those that there was no room to list */

    advice_verdict verdict;
    gint64 advised_bytes;  /* for the whole job; UNKNOWN unless the verdict is lower or raise */
    const char *directive; /* the option to paste, or empty */
    const char *snippet; /* the same for Nextflow or Snakemake, maybe on several lines; or empty */
    /* The evidence, to follow the name: "would have fitted in all 388 runs; the largest used
     * 3.1G a core". No full stop. */
    const char *reason;
} workload_report;

/* What to divide a size by for its figure per core. With hardware threads, a per-CPU request is
 * multiplied by fewer CPUs than the job holds. */
static inline gint64 workload_cores(const workload_report *workload)
{
    const job_record *job = workload->newest;
    return job->request.scope == SCOPE_CORE ? job->request.units : job->cores;
}

/* What following the advice would have freed in runs with that usage, which took so long together.
 * The earlier ones may have asked for less than the newest. */
byte_seconds workload_saving(const workload_report *workload, const usage_totals *usage,
                             gint64 seconds);

/* Negative if a comes first in its user's report. */
int workload_report_compare(const workload_report *a, const workload_report *b);

/* A job unlike any that the user has run, for which they would ask requested_bytes in all, may
 * start at three quarters of that. */
typedef struct {
    const char *cluster;
    gint64 requested_bytes;
    gboolean or_more; /* it holds for any larger request too */
    gint64 runs;      /* the evidence: this many runs used at most peak_bytes */
    gint64 peak_bytes;
} start_advice;

typedef struct {
    const char *user;
    GPtrArray *clusters; /* names, sorted; without the empty one */
    usage_totals usage;
    /* workload_report: those to raise first, then by saving, then by memory held. Empty in a
     * report of totals only. */
    GPtrArray *workloads;
    GArray *starts;         /* start_advice, by cluster and request */
    const char *start_text; /* the same as a sentence, or empty */
} user_report;

/* Owns everything that it points to. */
typedef struct {
    gint64 since; /* the window; an open end is closed at the first or last job */
    gint64 until;
    GPtrArray *clusters;
    usage_totals usage;
    GPtrArray *users; /* user_report with a job in the window, most unused memory first */
} site_report;

/* Empty reports, to be filled with what they are to own. */
site_report *site_report_new(void);
user_report *user_report_new(const char *user);

/* Puts every list in the order described above. */
void site_report_sort(site_report *report);

/* Each accepts NULL. */
void site_report_free(site_report *report);
void workload_report_free(workload_report *workload);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_report, site_report_free)

/* New column lists, over a workload_report and over a user_report. */
GArray *workload_columns_new(void);
GArray *user_columns_new(void);

/* Over a start_advice. */
extern const column start_columns[];

#endif

/* job.h - the one record that every source fills. */
#ifndef MEMREPORT_JOB_H
#define MEMREPORT_JOB_H

#include "util/units.h"

/* Each enum's words, in its order and ending in NULL, are its spelling in CSV and JSON. */

typedef enum {
    SCHEDULER_UNKNOWN,
    SCHEDULER_SLURM,
    SCHEDULER_GRIDENGINE,
    SCHEDULER_PBS,
    SCHEDULER_TORQUE,
} scheduler_kind;
extern const char *const scheduler_words[];

/* Slurm's words, for every scheduler. */
typedef enum {
    STATE_UNKNOWN,
    STATE_RUNNING,
    STATE_SUSPENDED,
    STATE_COMPLETED,
    STATE_CANCELLED,
    STATE_FAILED,
    STATE_TIMEOUT,
    STATE_NODE_FAIL,
    STATE_PREEMPTED,
    STATE_BOOT_FAIL,
    STATE_DEADLINE,
    STATE_OUT_OF_MEMORY, /* also where only one step was killed */
    STATE_REQUEUED,
    STATE_RESIZING,
    STATE_REVOKED,
} job_state;
extern const char *const job_state_words[];

/* What a shell exits with when SIGKILL ends its command. */
#define EXIT_CHILD_KILLED (128 + 9)

typedef enum {
    MEMORY_UNKNOWN,
    MEMORY_RESIDENT,
    MEMORY_VIRTUAL,
} memory_kind;
#define MEMORY_KINDS 3
extern const char *const memory_kind_words[];

typedef enum {
    PEAK_UNMEASURED,
    PEAK_MEASURED, /* the bounds all but meet */
    PEAK_BOUNDED,  /* the truth lies between the bounds */
    PEAK_PARTIAL,  /* part of the job went unmeasured, so the peak is a floor */
    PEAK_AT_LIMIT, /* the peak sits at the request, as it does when page cache is counted */
    PEAK_KILLED,   /* killed for memory, so the peak is a floor */
    PEAK_SUSPECT,  /* the scheduler is known to record this wrongly */
} peak_quality;
extern const char *const peak_quality_words[];

/* What the figure that the user types applies to. */
typedef enum {
    SCOPE_UNKNOWN,
    SCOPE_CORE, /* a CPU, slot or process */
    SCOPE_NODE, /* a node, host or PBS chunk */
    SCOPE_JOB,
    SCOPE_GPU,
    SCOPE_WHOLE_NODE, /* all of each node's memory, as with --mem=0 */
} request_scope;
extern const char *const request_scope_words[];

/* The form of a request, so that advice can be given in the same one. */
typedef struct {
    request_scope scope;
    gint64 units;         /* requested_bytes over the figure typed: 4 for -c4 --mem-per-cpu */
    const char *name;     /* the resource, such as h_vmem, pmem or select; empty for Slurm */
    memory_kind kind;     /* what it limits; unknown means the same as the peak */
    gboolean unscheduled; /* the scheduler did not set this memory aside */
} request_form;

typedef struct job_detail job_detail;

/* One run of a job, array task or heterogeneous component. Strings are never NULL, are empty
 * when unknown, and may hold any bytes. Numbers are UNKNOWN when the records do not say, and
 * within the limits of units.h. Sizes cover the whole job. */
typedef struct {
    scheduler_kind scheduler;
    const char *cluster;
    const char *job_id; /* as users see it: 1038_3, 1086+1, 583210.2, 123[4] */
    gint64 array_id;    /* shared by an array's tasks */
    gint64 raw_id;      /* Slurm's own number for an array task or component */
    const char *user;
    const char *account;
    const char *partition;
    const char *qos;
    const char *name;
    const char *comment;
    const char *workload; /* left empty by sources; see analysis/naming.h */

    job_state state;
    gint64 submit;
    gint64 start;
    gint64 end;       /* UNKNOWN while it runs */
    gint64 elapsed_s; /* without time suspended */
    gint64 cpu_s;
    gint64 cores;
    gint64 nodes;
    gint64 gpus;

    gint64 requested_bytes;
    request_form request;

    gint64 peak_bytes; /* upper bound */
    gint64 peak_low_bytes;
    gint64 node_peak_bytes; /* upper bound on the busiest node */
    memory_kind peak_kind;
    peak_quality quality;
    /* The least requested_bytes, in the request's own form, that covers the peak on every node
     * and in every step. At least peak_bytes, and of the same kind. */
    gint64 need_bytes;
    gint64 resident_bytes; /* each kind's peak, where recorded; one of them is peak_bytes */
    gint64 virtual_bytes;
    gint64 mean_bytes; /* Grid Engine's mem integral over CPU time */

    job_detail *detail; /* only where the query asks for it; see job_detail.h */
} job_record;

/* Initialises an array with the address of each of a job's strings. */
#define JOB_STRINGS(job)                                                                           \
    {                                                                                              \
        &(job)->cluster, &(job)->job_id, &(job)->user, &(job)->account, &(job)->partition,         \
            &(job)->qos, &(job)->name, &(job)->comment, &(job)->workload, &(job)->request.name     \
    }

/* A job of which nothing is known. Sources start from a copy. */
extern const job_record job_unknown;

/* Receives each job in turn, on the caller's thread, in no particular order. The job and its
 * strings are borrowed for the call. Returning FALSE with error set stops the read. */
typedef gboolean (*job_sink)(job_record *job, void *data, GError **error);

/* Derives what a source left open, the same way for all: elapsed_s, the request's units, the
 * other bounds and need_bytes from peak_bytes, and the quality from state, bounds and request.
 * A zero request or peak becomes UNKNOWN. Calling it again changes nothing. */
void job_complete(job_record *job);

static inline gboolean job_is_running(const job_record *job)
{
    return job->state == STATE_RUNNING || job->state == STATE_SUSPENDED;
}

/* Whether peak_bytes really is an upper bound. */
static inline gboolean job_has_trusted_peak(const job_record *job)
{
    return job->quality == PEAK_MEASURED || job->quality == PEAK_BOUNDED ||
           job->quality == PEAK_AT_LIMIT;
}

/* Whether the job counts towards efficiency. */
static inline gboolean job_is_scored(const job_record *job)
{
    return job_has_trusted_peak(job) && job->requested_bytes > 0;
}

/* Fractions, or NAN. */
double job_efficiency(const job_record *job);
double job_cpu_efficiency(const job_record *job);

/* A copy that owns its strings and shares the detail. Release it with job_free. */
job_record *job_copy(const job_record *job);
void job_free(job_record *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_record, job_free)

#endif

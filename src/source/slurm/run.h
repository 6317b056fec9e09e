/* run.h - one run of a Slurm job with its steps, as the database, sacct and sstat all fill it. */
#ifndef MEMREPORT_SLURM_RUN_H
#define MEMREPORT_SLURM_RUN_H

#include "source/reader.h"

/* Slurm's own MaxStepCount is 40,000 by default. */
#define SLURM_STEP_LIMIT 1000000

typedef enum {
    STEP_LAUNCHED, /* by srun */
    STEP_BATCH,
    STEP_EXTERN,
    STEP_INTERACTIVE,
} slurm_step_kind;

/* Each kind's name in a step id; empty for a launched step, which has a number. */
extern const char *const slurm_step_words[];

/* Numbers are UNKNOWN when the records do not say, and within the limits of units.h. */
typedef struct {
    slurm_step_kind kind;
    gint64 number; /* of a launched step */
    job_state state;
    gboolean sigkilled; /* it, or the command whose status it exited with */
    gboolean live;      /* from sstat, so total_bytes is the latest sample and not a peak */
    gint64 start;
    gint64 end;
    gint64 tasks;
    gint64 nodes;
    gint64 cpus;
    gint64 limit_bytes;    /* its own allocation */
    gint64 largest_bytes;  /* MaxRSS: the peak of one task */
    gint64 smallest_bytes; /* the peak of the smallest task */
    gint64 total_bytes;    /* the sum of its tasks' peaks */
    double cpu_s;          /* NAN if unknown */
    const char *name;      /* these two only where the query asks for detail */
    const char *node;      /* where the largest task ran */
} slurm_step;

/* A step of which nothing is known. */
extern const slurm_step slurm_step_unknown;

/* The request as recorded. */
typedef struct {
    gint64 allocated_bytes; /* tres_alloc; 0 if it is recorded and has no memory */
    gint64 asked_bytes;     /* mem_req or ReqMem */
    /* What asked_bytes is for: a CPU, a node, or from sacct 21.08 on the whole job. */
    request_scope asked_for;
    gint64 asked_cpus;
    const char *submit_line;
} slurm_request;

/* Readers fill job but for its request and peak, which slurm_run_emit derives. */
typedef struct {
    job_record job;
    slurm_request request;
    GArray *steps;       /* slurm_step */
    gint64 node_cpus;    /* the most that a node has, where the configuration says */
    gboolean steps_lost; /* a record of one of its steps is missing or bad */
    GStringChunk *strings;
} slurm_run;

slurm_run *slurm_run_new(void);

/* Accepts NULL. */
void slurm_run_free(slurm_run *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(slurm_run, slurm_run_free)

/* Makes it as new, for the next job. */
void slurm_run_reset(slurm_run *run);

/* A copy of text that lives until the next reset. */
const char *slurm_run_keep(slurm_run *run, span text);

/* Sets the times; each may be UNKNOWN. */
void slurm_run_set_times(slurm_run *run, gint64 submit, gint64 start, gint64 end,
                         gint64 suspended_s);

/* Fails past SLURM_STEP_LIMIT. */
gboolean slurm_run_add_step(slurm_run *run, const slurm_step *step, GError **error);

static inline slurm_step *slurm_run_step(const slurm_run *run, guint index)
{
    return &g_array_index(run->steps, slurm_step, index);
}

/* Derives the request, the peak and any detail, and passes the job on if it is wanted. */
gboolean slurm_run_emit(slurm_run *run, const read_request *request, GError **error);

#endif

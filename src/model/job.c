#include "model/job.h"

#include <math.h>
#include <string.h>

#include "model/job_detail.h"
#include "util/packed.h"

/* Bounds this close differ only by a shell or an srun: the peak is as good as measured. */
#define CLOSE_BOUNDS_BYTES (16 * MIB)
#define CLOSE_BOUNDS_DIVISOR 50

/* A peak within 1/20 below the request, and no more than 1/100 above, has met its limit. */
#define BELOW_LIMIT_DIVISOR 20
#define ABOVE_LIMIT_DIVISOR 100

const char *const scheduler_words[] = {"", "slurm", "gridengine", "pbs", "torque", NULL};
const char *const job_state_words[] = {"",          "RUNNING",   "SUSPENDED", "COMPLETED",
                                       "CANCELLED", "FAILED",    "TIMEOUT",   "NODE_FAIL",
                                       "PREEMPTED", "BOOT_FAIL", "DEADLINE",  "OUT_OF_MEMORY",
                                       "REQUEUED",  "RESIZING",  "REVOKED",   NULL};
const char *const memory_kind_words[] = {"", "resident", "virtual", NULL};
const char *const peak_quality_words[] = {"unmeasured", "measured", "bounded", "partial",
                                          "at_limit",   "killed",   "suspect", NULL};
const char *const request_scope_words[] = {"", "core", "node", "job", "gpu", "whole_node", NULL};

const job_record job_unknown = {
    .cluster = "",
    .job_id = "",
    .array_id = UNKNOWN,
    .raw_id = UNKNOWN,
    .user = "",
    .account = "",
    .partition = "",
    .qos = "",
    .name = "",
    .comment = "",
    .workload = "",
    .submit = UNKNOWN,
    .start = UNKNOWN,
    .end = UNKNOWN,
    .elapsed_s = UNKNOWN,
    .cpu_s = UNKNOWN,
    .cores = UNKNOWN,
    .nodes = UNKNOWN,
    .gpus = UNKNOWN,
    .requested_bytes = UNKNOWN,
    .request = {.units = UNKNOWN, .name = ""},
    .peak_bytes = UNKNOWN,
    .peak_low_bytes = UNKNOWN,
    .node_peak_bytes = UNKNOWN,
    .need_bytes = UNKNOWN,
    .resident_bytes = UNKNOWN,
    .virtual_bytes = UNKNOWN,
    .mean_bytes = UNKNOWN,
};

static gint64 units_of_scope(const job_record *job)
{
    switch (job->request.scope) {
    case SCOPE_JOB:
        return 1;
    case SCOPE_NODE:
    case SCOPE_WHOLE_NODE:
        return job->nodes;
    case SCOPE_GPU:
        return job->gpus;
    default:
        return job->cores;
    }
}

static void complete_bounds(job_record *job)
{
    if (job->peak_kind == MEMORY_UNKNOWN)
        job->peak_kind = MEMORY_RESIDENT;
    if (job->peak_kind == MEMORY_RESIDENT)
        job->resident_bytes = job->peak_bytes;
    else
        job->virtual_bytes = job->peak_bytes;
    if (job->peak_low_bytes <= 0 || job->peak_low_bytes > job->peak_bytes)
        job->peak_low_bytes = job->peak_bytes;
    if (job->node_peak_bytes <= 0 && job->nodes == 1)
        job->node_peak_bytes = job->peak_bytes;
    job->need_bytes = MAX(job->need_bytes, job->peak_bytes);
}

static peak_quality judge_peak(const job_record *job)
{
    if (job->state == STATE_OUT_OF_MEMORY)
        return PEAK_KILLED;
    if (job->quality == PEAK_SUSPECT || job->quality == PEAK_KILLED)
        return job->quality;
    if (job->peak_bytes == UNKNOWN)
        return PEAK_UNMEASURED;
    if (job->quality == PEAK_PARTIAL || job->quality == PEAK_AT_LIMIT)
        return job->quality;

    gint64 request = job->requested_bytes;
    if (request > 0 && job->peak_bytes >= request - request / BELOW_LIMIT_DIVISOR &&
        job->peak_bytes <= request + request / ABOVE_LIMIT_DIVISOR)
        return PEAK_AT_LIMIT;
    gint64 slack = MAX(CLOSE_BOUNDS_BYTES, job->peak_bytes / CLOSE_BOUNDS_DIVISOR);
    gboolean apart = job->peak_bytes - job->peak_low_bytes > slack;
    return apart || job->quality == PEAK_BOUNDED ? PEAK_BOUNDED : PEAK_MEASURED;
}

void job_complete(job_record *job)
{
    if (job->elapsed_s < 0 && job->start >= 0 && job->end >= job->start)
        job->elapsed_s = job->end - job->start;
    if (job->requested_bytes <= 0)
        job->requested_bytes = UNKNOWN;
    if (job->request.units <= 0)
        job->request.units = MAX(units_of_scope(job), 1);

    if (job->peak_bytes > 0) {
        complete_bounds(job);
    } else {
        job->peak_bytes = job->peak_low_bytes = job->node_peak_bytes = job->need_bytes = UNKNOWN;
        job->peak_kind = MEMORY_UNKNOWN;
    }
    job->quality = judge_peak(job);
}

double job_efficiency(const job_record *job)
{
    return job_is_scored(job) ? (double)job->peak_bytes / (double)job->requested_bytes : NAN;
}

double job_cpu_efficiency(const job_record *job)
{
    if (job->cpu_s < 0 || job->cores <= 0 || job->elapsed_s <= 0)
        return NAN;
    return (double)job->cpu_s / (double)job->cores / (double)job->elapsed_s;
}

job_record *job_copy(const job_record *job)
{
    job_record draft = *job;
    const char **strings[] = JOB_STRINGS(&draft);
    job_record *copy = packed_new(sizeof draft, strings, G_N_ELEMENTS(strings));
    draft.detail = job_detail_ref(job->detail);
    *copy = draft;
    return copy;
}

void job_free(job_record *job)
{
    if (job)
        job_detail_unref(job->detail);
    g_free(job);
}

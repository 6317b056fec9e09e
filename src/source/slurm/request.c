#include "source/slurm/request.h"

#include "util/size.h"

/* Whether bytes splits into count equal shares of whole MiB, the unit of every request. */
static gboolean splits_evenly(gint64 bytes, gint64 count)
{
    return count > 0 && bytes % (count * MIB) == 0;
}

static gint64 asked_total(const slurm_run *run)
{
    const slurm_request *request = &run->request;
    gint64 count = request->asked_for == SCOPE_CORE   ? run->job.cores
                   : request->asked_for == SCOPE_NODE ? run->job.nodes
                                                      : 1;
    return size_times(request->asked_bytes, count);
}

/* --mem=0 and --mem-per-gpu both record a request of 0. */
static request_scope scope_of_zero(const job_record *job)
{
    return splits_evenly(job->requested_bytes, job->gpus) ? SCOPE_GPU : SCOPE_WHOLE_NODE;
}

/* The size after option on the command line, or UNKNOWN. */
static gint64 option_bytes(const char *line, const char *option)
{
    for (const char *at = strstr(line, option); at; at = strstr(at + 1, option)) {
        const char *value = at + strlen(option);
        gint64 bytes = 0;
        if ((*value == '=' || *value == ' ') &&
            size_parse((span){value + 1, strcspn(value + 1, " ")}, MIB, &bytes))
            return bytes;
    }
    return UNKNOWN;
}

/* The line may also hold a script's arguments, so an option counts only if it explains the
 * allocation. */
static request_scope scope_of_submit_line(const slurm_run *run)
{
    const job_record *job = &run->job;
    const char *line = run->request.submit_line;
    gint64 per_node = option_bytes(line, "--mem");
    if (size_times(option_bytes(line, "--mem-per-cpu"), job->cores) == job->requested_bytes)
        return SCOPE_CORE;
    if (size_times(option_bytes(line, "--mem-per-gpu"), job->gpus) == job->requested_bytes)
        return SCOPE_GPU;
    if (size_times(per_node, job->nodes) == job->requested_bytes)
        return SCOPE_NODE;
    return per_node == 0 ? SCOPE_WHOLE_NODE : SCOPE_UNKNOWN;
}

/* A step on part of a node's CPUs gets its CPUs' share of a per-CPU request, and all of a
 * per-node one. */
static request_scope scope_of_steps(const slurm_run *run)
{
    const job_record *job = &run->job;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        if (step->limit_bytes <= 0 || step->cpus <= 0 || step->nodes <= 0 || job->nodes <= 0)
            continue;
        gboolean by_cpus = size_times(step->limit_bytes, job->cores) ==
                           size_times(job->requested_bytes, step->cpus);
        gboolean by_nodes = size_times(step->limit_bytes, job->nodes) ==
                            size_times(job->requested_bytes, step->nodes);
        if (by_cpus != by_nodes)
            return by_cpus ? SCOPE_CORE : SCOPE_NODE;
    }
    return SCOPE_UNKNOWN;
}

/* From 21.08 sacct prints only a total, so the form has to be read from its traces. */
static request_scope scope_of_total(const slurm_run *run)
{
    const job_record *job = &run->job;
    const slurm_request *request = &run->request;
    request_scope typed = scope_of_submit_line(run);
    if (typed != SCOPE_UNKNOWN)
        return typed;
    if (!splits_evenly(job->requested_bytes, job->cores))
        return SCOPE_NODE;
    if (request->asked_cpus > 0 && request->asked_cpus < job->cores && request->asked_bytes > 0)
        /* Slurm added CPUs. Unless the memory grew with them, only --mem keeps its meaning. */
        return job->requested_bytes > request->asked_bytes ? SCOPE_CORE : SCOPE_NODE;
    return scope_of_steps(run);
}

void slurm_request_derive(slurm_run *run)
{
    job_record *job = &run->job;
    const slurm_request *request = &run->request;
    job->request.unscheduled = request->allocated_bytes == 0;
    job->requested_bytes =
        request->allocated_bytes > 0 ? request->allocated_bytes : asked_total(run);
    if (job->requested_bytes <= 0) {
        job->requested_bytes = UNKNOWN;
    } else if (request->asked_for != SCOPE_CORE && request->asked_for != SCOPE_NODE) {
        job->request.scope = scope_of_total(run);
    } else if (request->asked_bytes <= 0) {
        job->request.scope = scope_of_zero(job);
    } else {
        job->request.scope = request->asked_for;
        /* Idle hardware threads are allocated, but bring no memory. */
        if (request->asked_for == SCOPE_CORE)
            job->request.units =
                CLAMP((job->requested_bytes + request->asked_bytes / 2) / request->asked_bytes, 1,
                      COUNT_LIMIT);
    }
}

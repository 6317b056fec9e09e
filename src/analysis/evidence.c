#include "analysis/evidence.h"

/* A run that failed or was cancelled may have stopped before its peak. A source that records no
 * states at all is taken at its word. */
static gboolean ran_its_course(const job_record *job)
{
    return job->state == STATE_COMPLETED || job->state == STATE_TIMEOUT ||
           job->state == STATE_UNKNOWN;
}

/* A run's sizes in the kind of memory that its request limits. */
typedef struct {
    gint64 need_bytes;
    gint64 ceiling_bytes;
    gint64 least_bytes;
    gboolean wrong_kind;
} limited_sizes;

static limited_sizes measure_against_request(const job_record *job)
{
    if (job->peak_bytes <= 0)
        return (limited_sizes){0};
    if (job->request.kind == MEMORY_UNKNOWN || job->request.kind == job->peak_kind)
        return (limited_sizes){job->need_bytes, 0, job->peak_low_bytes};
    if (job->request.kind == MEMORY_RESIDENT) {
        gint64 bytes = MAX(job->resident_bytes, 0);
        return (limited_sizes){bytes, job->need_bytes, bytes};
    }
    gint64 bytes = MAX(job->virtual_bytes, job->need_bytes);
    return job->virtual_bytes > 0 ? (limited_sizes){bytes, 0, bytes}
                                  : (limited_sizes){.wrong_kind = TRUE};
}

run_facts run_facts_of(const job_record *job, workload_kind kind)
{
    limited_sizes sizes = measure_against_request(job);
    gint64 asked = MAX(job->requested_bytes, 0);
    bool killed = job->quality == PEAK_KILLED;
    bool overran = sizes.least_bytes > asked && asked > 0 && job->quality != PEAK_AT_LIMIT;
    bool measured = job_has_trusted_peak(job) && !sizes.wrong_kind && !job_is_running(job);
    return (run_facts){
        .requested_bytes = asked,
        .end = job->end,
        .elapsed_s = MAX(job->elapsed_s, 0),
        .need_bytes = killed && asked > 0 ? MAX(sizes.need_bytes, asked + 1) : sizes.need_bytes,
        .ceiling_bytes = sizes.ceiling_bytes,
        .overrun_bytes = overran ? sizes.least_bytes : 0,
        .used_bytes = MIN(MAX(sizes.need_bytes, sizes.ceiling_bytes),
                          MAX(MAX(job->peak_bytes, job->virtual_bytes), 0)),
        .measured = measured,
        .clean = measured && ran_its_course(job) && kind != WORKLOAD_CATCH_ALL,
        .killed = killed,
        .suspect = job->quality == PEAK_SUSPECT,
        .wrong_kind = sizes.wrong_kind,
    };
}

/* Flattened, so that the one run's evidence never goes through memory. */
__attribute__((flatten)) void evidence_add(evidence *seen, const run_facts *run)
{
    gint64 measured_s = run->measured ? run->elapsed_s : 0;
    const evidence one = {
        .used = (byte_seconds)run->used_bytes * measured_s,
        .runs = 1,
        .measured_runs = run->measured,
        .clean_runs = run->clean,
        .killed_runs = run->killed,
        .suspect_runs = run->suspect,
        .wrong_kind_runs = run->wrong_kind,
        .measured_s = measured_s,
        .unmeasured_s = run->elapsed_s - measured_s,
        .need_bytes = run->need_bytes,
        .ceiling_bytes = run->ceiling_bytes,
        .overrun_bytes = run->overrun_bytes,
        .largest_request_bytes = run->requested_bytes,
        .killed_request_bytes = run->killed ? run->requested_bytes : 0,
    };
    evidence_merge(seen, &one);
}

/* Held at a ceiling, which only absurd records reach. */
static gint64 add_seconds(gint64 a, gint64 b)
{
    return MIN(a + b, G_MAXINT64 / 4);
}

void evidence_merge(evidence *seen, const evidence *more)
{
    seen->used += more->used;
    seen->runs += more->runs;
    seen->measured_runs += more->measured_runs;
    seen->clean_runs += more->clean_runs;
    seen->killed_runs += more->killed_runs;
    seen->suspect_runs += more->suspect_runs;
    seen->wrong_kind_runs += more->wrong_kind_runs;
    seen->measured_s = add_seconds(seen->measured_s, more->measured_s);
    seen->unmeasured_s = add_seconds(seen->unmeasured_s, more->unmeasured_s);
    seen->need_bytes = MAX(seen->need_bytes, more->need_bytes);
    seen->ceiling_bytes = MAX(seen->ceiling_bytes, more->ceiling_bytes);
    seen->overrun_bytes = MAX(seen->overrun_bytes, more->overrun_bytes);
    seen->largest_request_bytes = MAX(seen->largest_request_bytes, more->largest_request_bytes);
    seen->killed_request_bytes = MAX(seen->killed_request_bytes, more->killed_request_bytes);
}

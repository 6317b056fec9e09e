#include "model/usage.h"

#include <math.h>

void usage_count(usage_totals *totals, const job_record *job)
{
    totals->jobs++;
    totals->measured_jobs += job_has_trusted_peak(job);
    totals->bounded_jobs += job->quality == PEAK_BOUNDED;
    totals->killed_jobs += job->quality == PEAK_KILLED;
    totals->unrequested_jobs += job->requested_bytes <= 0;
}

void usage_add_time(usage_totals *totals, const job_record *job, gint64 seconds)
{
    totals->knows_requested |= job->elapsed_s >= 0 && job->requested_bytes > 0;
    totals->knows_core_s |= job->elapsed_s >= 0 && job->cores >= 0;
    if (seconds <= 0)
        return;
    double core_s = (double)MAX(job->cores, 0) * (double)seconds;
    totals->core_s += core_s;
    if (job_has_trusted_peak(job))
        totals->measured_core_s += core_s;
    if (job->cpu_s >= 0 && core_s > 0) {
        double share = seconds == job->elapsed_s ? 1 : (double)seconds / (double)job->elapsed_s;
        totals->cpu_s += (double)job->cpu_s * share;
        totals->cpu_core_s += core_s;
    }

    byte_seconds held = (byte_seconds)MAX(job->requested_bytes, 0) * seconds;
    totals->requested += held;
    if (job_is_scored(job)) {
        byte_seconds used = (byte_seconds)job->peak_bytes * seconds;
        totals->scored[job->peak_kind] += held;
        totals->used[job->peak_kind] += used;
        totals->unused += MAX(held - used, 0);
    }
}

void usage_add(usage_totals *totals, const job_record *job)
{
    usage_count(totals, job);
    usage_add_time(totals, job, job->elapsed_s);
}

void usage_merge(usage_totals *totals, const usage_totals *more)
{
    totals->jobs += more->jobs;
    totals->measured_jobs += more->measured_jobs;
    totals->bounded_jobs += more->bounded_jobs;
    totals->killed_jobs += more->killed_jobs;
    totals->unrequested_jobs += more->unrequested_jobs;
    totals->knows_requested |= more->knows_requested;
    totals->knows_core_s |= more->knows_core_s;
    totals->requested += more->requested;
    for (int kind = 0; kind < MEMORY_KINDS; kind++) {
        totals->scored[kind] += more->scored[kind];
        totals->used[kind] += more->used[kind];
    }
    totals->unused += more->unused;
    totals->core_s += more->core_s;
    totals->measured_core_s += more->measured_core_s;
    totals->cpu_s += more->cpu_s;
    totals->cpu_core_s += more->cpu_core_s;
}

byte_seconds usage_scored(const usage_totals *totals)
{
    return totals->scored[MEMORY_RESIDENT] + totals->scored[MEMORY_VIRTUAL];
}

byte_seconds usage_used(const usage_totals *totals)
{
    return totals->used[MEMORY_RESIDENT] + totals->used[MEMORY_VIRTUAL];
}

const char *usage_kind_word(const usage_totals *totals)
{
    if (totals->scored[MEMORY_VIRTUAL] > 0)
        return totals->scored[MEMORY_RESIDENT] > 0 ? "mixed" : memory_kind_words[MEMORY_VIRTUAL];
    return memory_kind_words[totals->scored[MEMORY_RESIDENT] > 0 ? MEMORY_RESIDENT
                                                                 : MEMORY_UNKNOWN];
}

double usage_efficiency(const usage_totals *totals)
{
    return fraction_of((double)usage_used(totals), (double)usage_scored(totals));
}

double usage_cpu_efficiency(const usage_totals *totals)
{
    return fraction_of(totals->cpu_s, totals->cpu_core_s);
}

double usage_measured_share(const usage_totals *totals)
{
    return fraction_of(totals->measured_core_s, totals->core_s);
}

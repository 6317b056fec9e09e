/* evidence.h - all that advice needs to know about a set of runs, in a fixed size. */
#ifndef MEMREPORT_EVIDENCE_H
#define MEMREPORT_EVIDENCE_H

#include <stdbool.h>

#include "analysis/naming.h"

/* What one run shows. A size that does not apply is 0. */
typedef struct {
    gint64 requested_bytes;
    gint64 end;
    gint64 elapsed_s;
    gint64 need_bytes;    /* of the kind that the request limits; above the request after a kill */
    gint64 ceiling_bytes; /* a virtual size that stands in for a resident one */
    gint64 overrun_bytes; /* what it surely used, if that is more than it asked for */
    gint64 used_bytes;    /* its size in all, which is below its need if its nodes are uneven */
    bool measured;        /* those sizes are an upper bound on its need */
    bool clean;           /* measured, and it did not stop early */
    bool killed;
    bool suspect;
    bool wrong_kind; /* resident memory was measured, but address space is limited */
} run_facts;

run_facts run_facts_of(const job_record *job, workload_kind kind);

/* Orders runs to find the newest, whose request is the one judged. */
typedef struct {
    gint64 parts[4];
} run_age;

static inline run_age run_age_of(const job_record *job)
{
    gint64 submit = job->submit >= 0 ? job->submit : job->start;
    return (run_age){{submit, job->start, job->end, job->requested_bytes}};
}

/* Positive if a is the newer. */
static inline int run_age_compare(run_age a, run_age b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a.parts); i++)
        if (a.parts[i] != b.parts[i])
            return a.parts[i] > b.parts[i] ? 1 : -1;
    return 0;
}

/* Starts zeroed. Sums and maxima only, so that the order of the runs cannot matter. */
typedef struct {
    byte_seconds used; /* by the measured runs */
    gint64 runs;
    gint64 measured_runs;
    gint64 clean_runs;
    gint64 killed_runs;
    gint64 suspect_runs;
    gint64 wrong_kind_runs;
    gint64 measured_s;
    gint64 unmeasured_s;
    gint64 need_bytes;
    gint64 ceiling_bytes;
    gint64 overrun_bytes;
    gint64 largest_request_bytes;
    gint64 killed_request_bytes; /* the largest request that proved too small */
} evidence;

void evidence_add(evidence *seen, const run_facts *run);
void evidence_merge(evidence *seen, const evidence *more);

/* The least request that holds every run. */
static inline gint64 evidence_peak(const evidence *seen)
{
    return MAX(seen->need_bytes, seen->ceiling_bytes);
}

#endif

/* recent.h - the evidence of a set of runs that new ones join and old ones leave. */
#ifndef MEMREPORT_RECENT_H
#define MEMREPORT_RECENT_H

#include "analysis/evidence.h"

/* A run may be in this many sets, each of which has a lane of its own. */
#define RECENT_LANES 3

/* It is the caller's, and must outlive the sets. */
typedef struct recent_run {
    run_facts facts;
    const struct recent_run *older[RECENT_LANES];
} recent_run;

typedef struct recent_suffix recent_suffix;

/* A maximum cannot be undone when a run leaves, so this is a queue made of two stacks: the newer
 * runs under one total, and each older run under the total from it onwards. Every call takes
 * constant time on average. Starts zeroed. */
typedef struct {
    evidence newer;
    const recent_run *newest;
    int lane;
    gint64 first_newer_end;
    recent_suffix *older;
    gint64 older_count;
} recent_runs;

/* Runs must be added in the order in which they ended. */
void recent_add(recent_runs *runs, int lane, recent_run *run);

/* Over the runs that ended at or after since, which must never go back. */
evidence recent_evidence(recent_runs *runs, gint64 since);

void recent_clear(recent_runs *runs);

#endif

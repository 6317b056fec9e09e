/* replay.h - go through the samples, now that the advice and the period are known. */
#ifndef MEMREPORT_REPLAY_H
#define MEMREPORT_REPLAY_H

#include "analysis/capacity/advisor.h"
#include "analysis/capacity/spool.h"
#include "analysis/capacity/tally.h"

typedef struct {
    const sample_spool *spool; /* settled */
    const site_tally *tally;   /* closed */
    const site_advisor *advisor;
    const GArray *shapes; /* node_shape */
    time_grid grid;
} replay_plan;

/* Fills in all that rests on the samples. The report must have its summary's totals and its
 * partitions. Fails if the scratch file does. */
gboolean replay_samples(const replay_plan *plan, capacity_report *report, GError **error);

#endif

/* sizing.h - the memory per core, and the nodes of each shape, that would hold the load.
 * doc/capacity.md gives the model. */
#ifndef MEMREPORT_SIZING_H
#define MEMREPORT_SIZING_H

#include "analysis/capacity/sample.h"

typedef struct cluster_sizing cluster_sizing;

/* shapes is an array of node_shape, which may be empty. */
cluster_sizing *sizing_new(const time_grid *grid, const GArray *shapes);

/* Accepts NULL. */
void sizing_free(cluster_sizing *sizing);

void sizing_add(cluster_sizing *sizing, const sized_job *job);
void sizing_merge(cluster_sizing *sizing, const cluster_sizing *more);

/* Fills in the what-ifs and the summary's memory per core, given its totals and the load.
 * Call once. */
void sizing_report(cluster_sizing *sizing, capacity_report *report);

#endif

/* spread.h - how memory per core and per node is distributed, in each partition and in all. */
#ifndef MEMREPORT_SPREAD_H
#define MEMREPORT_SPREAD_H

#include "analysis/capacity/sample.h"

typedef struct spreads spreads;

spreads *spreads_new(guint partitions);

/* Accepts NULL. */
void spreads_free(spreads *all);

void spreads_add(spreads *all, const sized_job *job);
void spreads_merge(spreads *all, const spreads *more);

/* Fills in the percentiles, curves and defaults. The report must have its summary's totals and
 * its partitions, in the order of their numbers. */
void spreads_report(const spreads *all, capacity_report *report);

#endif

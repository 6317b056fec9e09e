/* load.h - the memory and cores in use over time, and the nodes that large peaks kept busy. */
#ifndef MEMREPORT_LOAD_H
#define MEMREPORT_LOAD_H

#include "analysis/capacity/sample.h"

typedef struct site_load site_load;

site_load *load_new(const time_grid *grid);

/* Accepts NULL. */
void load_free(site_load *load);

void load_add(site_load *load, const sized_job *job);
void load_merge(site_load *load, const site_load *more);

/* Fills in the timeline, its levels and the tiers, given the summary's totals. Unused memory is
 * also counted in nodes of node_bytes, unless that is UNKNOWN. */
void load_report(const site_load *load, gint64 node_bytes, capacity_report *report);

#endif

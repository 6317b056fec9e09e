/* advisor.h - the reports' advice for each workload on a roster. */
#ifndef MEMREPORT_ADVISOR_H
#define MEMREPORT_ADVISOR_H

#include "analysis/capacity/roster.h"

typedef struct {
    gint64 advised_bytes;
    guint cut; /* its place among the advisor's cuts, if the advice is to lower */
    bool lowers;
    bool is_kept;
} workload_decision;

typedef struct {
    workload_decision *decisions; /* by number */
    GPtrArray *cuts;              /* the roster_workloads to lower */
} site_advisor;

/* The workloads are borrowed. Several threads may use the advisor at once. */
site_advisor *advisor_new(roster_list list);

/* Accepts NULL. */
void advisor_free(site_advisor *advisor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_advisor, advisor_free)

/* NULL for a workload that was dropped. */
const workload_decision *advisor_find(const site_advisor *advisor, gint64 number);

/* What a run would request if its workload, which may be NULL, followed the advice. */
gint64 advisor_resize(const workload_decision *decision, gint64 requested_bytes);

#endif

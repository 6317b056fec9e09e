/* advisor.h - the reports' advice for each workload on a roster, and what following it would free.
 */
#ifndef MEMREPORT_ADVISOR_H
#define MEMREPORT_ADVISOR_H

#include "analysis/capacity/roster.h"
#include "analysis/capacity/sample.h"

typedef struct site_advisor site_advisor;
typedef struct workload_decision workload_decision;

/* The workloads are borrowed. Several threads may use the advisor at once. */
site_advisor *advisor_new(roster_list list);

/* Accepts NULL. */
void advisor_free(site_advisor *advisor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(site_advisor, advisor_free)

/* NULL for a workload that was dropped. */
const workload_decision *advisor_find(const site_advisor *advisor, gint64 number);

/* What a run would request if its workload, which may be NULL, followed the advice. */
gint64 advisor_resize(const workload_decision *decision, gint64 requested_bytes);

/* The totals of the workloads to lower. */
typedef struct site_gains site_gains;

/* advisor is borrowed. */
site_gains *gains_new(const site_advisor *advisor);

/* Accepts NULL. */
void gains_free(site_gains *gains);

/* Adds a run in the window to its workload, which may be NULL. */
void gains_add(site_gains *gains, const workload_decision *decision, const sized_job *job);
void gains_merge(site_gains *gains, const site_gains *more);

/* Lists the workloads that would free most. */
void gains_report(const site_gains *gains, capacity_report *report);

#endif

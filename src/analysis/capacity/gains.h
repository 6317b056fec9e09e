/* gains.h - what each workload would free by following its advice to lower. */
#ifndef MEMREPORT_GAINS_H
#define MEMREPORT_GAINS_H

#include "analysis/capacity/advisor.h"
#include "analysis/capacity/sample.h"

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

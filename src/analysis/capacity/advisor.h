/* advisor.h - the reports' advice for every workload of a site, in bounded memory.
 *
 * Past a limit on workloads, the users who have most keep only as many each as fit: those with
 * the lowest keys. A workload that is kept to the end was never dropped, so its evidence is whole,
 * and the choice does not depend on the order of the jobs. */
#ifndef MEMREPORT_ADVISOR_H
#define MEMREPORT_ADVISOR_H

#include "analysis/capacity/sample.h"
#include "config/config.h"

typedef struct site_advisor site_advisor;
typedef struct workload_decision workload_decision;

/* config is borrowed. */
site_advisor *advisor_new(const site_config *config, guint workload_limit);

/* Accepts NULL. */
void advisor_free(site_advisor *advisor);

/* Takes a run as evidence, and returns the number of its workload, or UNKNOWN if that was dropped.
 */
gint64 advisor_add(site_advisor *advisor, job_record *job);

/* Call once, after the last run and before the rest. */
void advisor_decide(site_advisor *advisor);

/* NULL for a workload that was dropped. Several threads may look at once. */
const workload_decision *advisor_find(const site_advisor *advisor, gint64 number);

/* What a run would request if its workload, which may be NULL, followed the advice. */
gint64 advisor_resize(const workload_decision *decision, gint64 requested_bytes);

/* Adds a run in the window to its workload, which may be NULL. One thread at a time. */
void advisor_credit(const workload_decision *decision, const sized_job *job);

/* Lists the workloads that would free most. */
void advisor_report(site_advisor *advisor, capacity_report *report);

#endif

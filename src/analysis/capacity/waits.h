/* waits.h - time in the queue, by the memory requested. */
#ifndef MEMREPORT_WAITS_H
#define MEMREPORT_WAITS_H

#include "analysis/capacity/sample.h"

typedef struct queue_waits queue_waits;

queue_waits *waits_new(void);

/* Accepts NULL. */
void waits_free(queue_waits *waits);

/* Ignores a job without a request or the times of its submission and start. */
void waits_add(queue_waits *waits, const sized_job *job);
void waits_merge(queue_waits *waits, const queue_waits *more);

void waits_report(const queue_waits *waits, capacity_report *report);

#endif

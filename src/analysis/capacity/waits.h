/* waits.h - time in the queue, by the memory requested. */
#ifndef MEMREPORT_WAITS_H
#define MEMREPORT_WAITS_H

#include "model/capacity.h"

typedef struct queue_waits queue_waits;

queue_waits *waits_new(void);

/* Accepts NULL. */
void waits_free(queue_waits *waits);

/* Ignores a job without a request or the times of its submission and start. */
void waits_add(queue_waits *waits, const job_record *job);

void waits_report(const queue_waits *waits, capacity_report *report);

#endif

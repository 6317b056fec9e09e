/* health.h - notice a cluster whose records have stopped, or stopped holding peaks. */
#ifndef MEMREPORT_HEALTH_H
#define MEMREPORT_HEALTH_H

#include "config/config.h"
#include "model/job.h"

typedef struct source_health source_health;

/* config is borrowed. */
source_health *health_new(const site_config *config, gint64 night);
void health_add(source_health *health, const job_record *job);

/* Appends a sentence, to g_free, for each thing that looks wrong. */
void health_warn(const source_health *health, GPtrArray *warnings);

void health_free(source_health *health);

#endif

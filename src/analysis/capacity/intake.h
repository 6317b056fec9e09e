/* intake.h - put each run on the roster as evidence, and number its sample's workload. */
#ifndef MEMREPORT_INTAKE_H
#define MEMREPORT_INTAKE_H

#include "analysis/capacity/roster.h"
#include "analysis/capacity/sample.h"

typedef struct run_intake run_intake;

/* config and roster are borrowed, and the roster's forms borrow from the intake. */
run_intake *intake_new(const site_config *config, site_roster *roster, sample_sink sink,
                       void *data);

/* Accepts NULL. */
void intake_free(run_intake *intake);

/* The sample, which may be NULL, goes to the sink in some later call. */
gboolean intake_add(run_intake *intake, job_record *job, const job_sample *sample, GError **error);

/* Call after the last run. */
gboolean intake_flush(run_intake *intake, GError **error);

#endif

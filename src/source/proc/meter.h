/* meter.h - sample the descendants of this process, at a cost that is held to a budget. */
#ifndef MEMREPORT_METER_H
#define MEMREPORT_METER_H

#include <sys/resource.h>

#include "model/measurement.h"

typedef struct meter meter;

/* Call just before starting the command. Fails if /proc cannot be read. */
meter *meter_new(GError **error);

/* Leaves out a child that is not part of the command. */
void meter_exclude(meter *gauge, int pid);

/* Takes a sample. Returns the seconds to wait before the next. */
double meter_sample(meter *gauge, usage_sample *sample);

/* Adds what wait4 said of a child that has ended. */
void meter_reaped(meter *gauge, int pid, const struct rusage *usage);

/* Takes a last sample, and fills in all of result but how the command ended. */
void meter_finish(meter *gauge, usage_sample *sample, measurement *result);

/* Accepts NULL. */
void meter_free(meter *gauge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(meter, meter_free)

#endif

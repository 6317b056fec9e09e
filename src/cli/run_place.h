/* run_place.h - where "memreport run" finds itself, and what to ask for there. */
#ifndef MEMREPORT_RUN_PLACE_H
#define MEMREPORT_RUN_PLACE_H

#include "config/config.h"
#include "model/measurement.h"

typedef struct {
    scheduler_kind scheduler; /* of the enclosing job, or else the site's; may be unknown */
    const char *partition;    /* borrowed; may be empty */
    gint64 cores;             /* that the command has or will have; may be UNKNOWN */
    gboolean per_core;        /* a Slurm request is to be given per CPU */
    gint64 rank;              /* under srun or mpirun; otherwise UNKNOWN */
    gboolean has_peers;       /* other ranks may be running the same line */
} run_place;

/* From the environment. cores is the user's own figure, or UNKNOWN. */
run_place run_place_find(const site_config *config, gint64 cores);

/* A new array of run_request, which owns the directives: for the place's scheduler, or for each
 * if it has none. Empty where the measurement cannot support one. */
GArray *run_place_requests(const run_place *place, const site_config *config,
                           const measurement *result);

#endif

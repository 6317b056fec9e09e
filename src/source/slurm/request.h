/* request.h - how much memory a Slurm job held, and in which form it asked. */
#ifndef MEMREPORT_SLURM_REQUEST_H
#define MEMREPORT_SLURM_REQUEST_H

#include "source/slurm/run.h"

/* Sets the job's requested_bytes and request. The scope stays unknown only where --mem and
 * --mem-per-cpu would have left the same records. */
void slurm_request_derive(slurm_run *run);

#endif

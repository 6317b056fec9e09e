/* peak.h - bounds on a Slurm job's memory peak, from the peaks of its steps' tasks. */
#ifndef MEMREPORT_SLURM_PEAK_H
#define MEMREPORT_SLURM_PEAK_H

#include "source/slurm/run.h"

/* Sets the job's bounds, need_bytes and quality. If memory killed a step, that step's state and the
 * job's become STATE_OUT_OF_MEMORY. Needs the request. */
void slurm_peak_derive(slurm_run *run);

static inline gboolean slurm_step_is_measured(const slurm_step *step)
{
    return step->largest_bytes > 0 || step->total_bytes > 0;
}

/* The most that a measured step's tasks can have held together. */
gint64 slurm_step_total(const slurm_step *step);

/* The first second at which the steps alive add up to the upper bound. */
gint64 slurm_peak_moment(const slurm_run *run);

gboolean slurm_step_is_alive(const slurm_step *step, gint64 moment);

#endif

/* explain.h - a Slurm job's arithmetic in plain words. */
#ifndef MEMREPORT_SLURM_EXPLAIN_H
#define MEMREPORT_SLURM_EXPLAIN_H

#include "source/slurm/run.h"

/* Fills the job's detail, once its request and peak are derived. */
void slurm_explain(const slurm_run *run);

#endif

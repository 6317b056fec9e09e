/* explain.h - the arithmetic of a Grid Engine job, in words. */
#ifndef MEMREPORT_SGE_EXPLAIN_H
#define MEMREPORT_SGE_EXPLAIN_H

#include "model/job_detail.h"
#include "source/sge/peak.h"

/* job is what was made of run and peak. The detail is the caller's. */
job_detail *sge_explain(const sge_run *run, const sge_peak *peak, const job_record *job);

#endif

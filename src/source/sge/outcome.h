/* outcome.h - how a run ended. Grid Engine's codes seldom say which limit killed a job, so its
 * use is compared with each limit that it asked for. */
#ifndef MEMREPORT_SGE_OUTCOME_H
#define MEMREPORT_SGE_OUTCOME_H

#include "source/sge/peak.h"

job_state sge_outcome(const sge_site *site, const sge_run *run, const sge_peak *peak);

/* Whether some limit killed it, and the records do not show which. */
gboolean sge_outcome_is_unclear(const sge_run *run, job_state state);

#endif

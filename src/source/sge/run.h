/* run.h - turn the records of a run into a job. Every Grid Engine source ends here. */
#ifndef MEMREPORT_SGE_RUN_H
#define MEMREPORT_SGE_RUN_H

#include "source/sge/peak.h"

/* Passes the job to the site's request, if its query wants it. */
gboolean sge_run_emit(sge_site *site, const sge_run *run, GError **error);

/* A record that never started has no job; this says why, to a query that names it. */
void sge_note_unstarted(const sge_site *site, const sge_record *record);

#endif

/* qstat.h - running jobs, from the text of qstat -j. */
#ifndef MEMREPORT_SGE_QSTAT_H
#define MEMREPORT_SGE_QSTAT_H

#include "source/sge/site.h"

gboolean sge_qstat_recognise(span head);

/* Emits each running task. listing is from sge_listing_parse, or NULL for saved text. */
gboolean sge_qstat_read(sge_site *site, input *in, GHashTable *listing, GError **error);

#endif

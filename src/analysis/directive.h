/* directive.h - spell a request as the user's scheduler accepts it. */
#ifndef MEMREPORT_DIRECTIVE_H
#define MEMREPORT_DIRECTIVE_H

#include "model/job.h"

/* The option, to g_free, that gives a job like this one bytes in all, in the form of its own
 * request: "--mem-per-cpu=3584M", "-l mem_per_core=8G". */
char *directive_spell(const job_record *job, gint64 bytes);

#endif

/* directive.h - spell a request as the user's scheduler or workflow manager accepts it. */
#ifndef MEMREPORT_DIRECTIVE_H
#define MEMREPORT_DIRECTIVE_H

#include "analysis/naming.h"

/* The option, to g_free, that gives a job like this one bytes in all, in the form of its own
 * request: "--mem-per-cpu=3584M", "-l mem_per_core=8G". */
char *directive_spell(const job_record *job, gint64 bytes);

/* The same, to g_free, as a block of Nextflow configuration or a Snakemake command. Empty for
 * other kinds of workload. job->workload must be set. */
char *directive_snippet(const job_record *job, workload_kind kind, gint64 bytes);

#endif

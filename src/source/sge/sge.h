/* sge.h - jobs from Grid Engine: its accounting files, and the text of its commands. */
#ifndef MEMREPORT_SGE_H
#define MEMREPORT_SGE_H

#include "source/reader.h"

/* Patterns for the accounting files under $SGE_ROOT, to g_strfreev; NULL if there is no cell. */
char **sge_find_accounting(void);

/* Runs qstat for running jobs. */
gboolean sge_running_read(const read_request *request, GError **error);

extern const file_format sge_accounting_format; /* colon fields and accounting.jsonl */
extern const file_format sge_qacct_format;
extern const file_format sge_qstat_format;

#endif

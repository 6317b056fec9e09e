/* pbs.h - jobs from PBS Pro, OpenPBS and Torque: accounting logs and qstat -f. */
#ifndef MEMREPORT_PBS_H
#define MEMREPORT_PBS_H

#include "source/reader.h"

/* Patterns for the server's accounting logs, to g_strfreev; NULL if PBS is not set up here. */
char **pbs_find_accounting(void);

/* Runs qstat for running jobs. */
gboolean pbs_commands_read(const read_request *request, GError **error);

extern const file_format pbs_log_format;
extern const file_format pbs_qstat_format;

#endif

/* pbs.h - jobs from PBS Pro, OpenPBS and Torque: accounting logs and qstat -f. */
#ifndef MEMREPORT_PBS_H
#define MEMREPORT_PBS_H

#include "source/reader.h"

/* SCHEDULER_PBS or SCHEDULER_TORQUE, whichever is set up on this host, or SCHEDULER_UNKNOWN. */
scheduler_kind pbs_find_scheduler(void);

/* Whether the environment names PBS, which counts for more than another scheduler's programs
 * being installed. */
gboolean pbs_is_chosen(void);

/* Patterns for the server's accounting logs, to g_strfreev; NULL if PBS is not set up here. */
char **pbs_find_accounting(void);

/* Whether patterns match a file that the caller may read. As a rule only root may, and only on
 * the server. */
gboolean pbs_logs_are_readable(char **patterns);

/* Whether PBS is set up here, with its qstat. */
gboolean pbs_has_qstat(void);

/* Runs qstat for running jobs, and for the finished ones that the server still remembers. */
gboolean pbs_commands_read(const read_request *request, GError **error);

/* The same for running jobs alone, where the logs supply the others. If those are wanted too, a
 * failure is only logged. */
gboolean pbs_running_read(const read_request *request, GError **error);

extern const file_format pbs_log_format;
extern const file_format pbs_qstat_format;

#endif

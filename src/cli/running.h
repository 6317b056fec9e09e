/* running.h - memreport --running. */
#ifndef MEMREPORT_RUNNING_H
#define MEMREPORT_RUNNING_H

#include "cli/cli.h"

/* Lists the selected jobs that are running, with their use so far. */
gboolean cli_write_running(cli_context *context, FILE *out, GError **error);

#endif

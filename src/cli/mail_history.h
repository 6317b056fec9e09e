/* mail_history.h - list who was mailed, and when. */
#ifndef MEMREPORT_MAIL_HISTORY_H
#define MEMREPORT_MAIL_HISTORY_H

#include "cli/cli.h"

/* All of the ledger, unless the command line names a user or a window. */
gboolean mail_history_print(const cli_context *context, GError **error);

#endif

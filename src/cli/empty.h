/* empty.h - say why a query found nothing. */
#ifndef MEMREPORT_EMPTY_H
#define MEMREPORT_EMPTY_H

#include "cli/cli.h"

/* Sentences, to g_free: what context->query asked for, and the likely cause, such as an unknown
 * user or the dates that the sources do cover. */
char *cli_explain_empty(const cli_context *context);

/* The same on standard error, for formats with no room for it. */
void cli_warn_empty(const cli_context *context);

#endif

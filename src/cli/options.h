/* options.h - the options that commands share. */
#ifndef MEMREPORT_OPTIONS_H
#define MEMREPORT_OPTIONS_H

#include "cli/cli.h"

typedef struct cli_options cli_options;

/* Parses argv for command, loads the configuration and fills in context, which borrows from
 * the result. --help prints and exits. */
cli_options *cli_options_parse(const cli_command *command, char **argv, cli_context *context,
                               GError **error);

/* Accepts NULL. */
void cli_options_free(cli_options *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cli_options, cli_options_free)

#endif

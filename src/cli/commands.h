/* commands.h - the commands, each defined in the file of its name. */
#ifndef MEMREPORT_COMMANDS_H
#define MEMREPORT_COMMANDS_H

#include "cli/cli.h"

extern const cli_command report_command;
extern const cli_command job_command;
extern const cli_command run_command;
extern const cli_command export_command;
extern const cli_command capacity_command;
extern const cli_command backtest_command;
extern const cli_command archive_command;
extern const cli_command mail_command;
extern const cli_command check_command;

#endif

#include "config.h"

#include <string.h>

#include "cli/commands.h"

static const cli_command *const commands[] = {
    &job_command,      &run_command,      &export_command,
    &capacity_command, &backtest_command, &archive_command,
    &mail_command,     &check_command,    NULL,
};

static char *list_commands(void)
{
    GString *list = g_string_new("Commands, each with its own --help:\n");
    for (const cli_command *const *each = commands; *each; each++)
        g_string_append_printf(list, "  %-10s%s\n", (*each)->name, (*each)->summary);
    g_string_append_printf(list, "\n%s", report_command.details);
    return g_string_free(list, FALSE);
}

/* The command may follow options, as in "memreport --config FILE mail". Every shared option but
 * --all-users takes a value, which must not be mistaken for a command. */
static int find_command_word(int argc, char **argv)
{
    int i = 1;
    while (i < argc && argv[i][0] == '-') {
        gboolean alone = strchr(argv[i], '=') || strcmp(argv[i], "--all-users") == 0 ||
                         strcmp(argv[i], "-a") == 0;
        i += alone ? 1 : 2;
    }
    return i;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0)
        return puts(PACKAGE_STRING) < 0 || fflush(stdout) != 0;

    int word = find_command_word(argc, argv);
    for (const cli_command *const *each = commands; word < argc && *each; each++) {
        if (strcmp(argv[word], (*each)->name) != 0)
            continue;
        memmove(argv + word, argv + word + 1, (size_t)(argc - word) * sizeof *argv);
        return cli_run(*each, argv);
    }

    g_autofree char *details = list_commands();
    cli_command report = report_command;
    report.details = details;
    return cli_run(&report, argv);
}

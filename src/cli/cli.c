#include "cli/cli.h"

#include <locale.h>
#include <signal.h>
#include <time.h>

#include "cli/options.h"
#include "util/error.h"
#include "util/label.h"
#include "util/text.h"

void cli_warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = text_printable(text);
    fprintf(stderr, "memreport: %s\n", printable);
}

output *cli_open_output(const cli_context *context, GError **error)
{
    /* Past a file size limit, report the failed write and clean up, rather than die. */
    signal(SIGXFSZ, SIG_IGN);
    return output_open(context->output_path, 0666, error);
}

static void report_skips(const read_log *log)
{
    if (log->skipped == 0)
        return;
    cli_warn("skipped %s%s:", label_plural(log->skipped, "record").text,
             log->skipped > log->skips->len ? "; the first ones" : "");
    for (guint i = 0; i < log->skips->len; i++)
        cli_warn("  %s", (const char *)log->skips->pdata[i]);
}

static int report_failure(const cli_command *command, const GError *error)
{
    if (!g_error_matches(error, MEMREPORT_ERROR, ERROR_USAGE) && error->domain != G_OPTION_ERROR) {
        cli_warn("%s", error->message);
        return 1;
    }
    cli_warn("%s; see \"memreport%s%s --help\"", error->message, *command->name ? " " : "",
             command->name);
    return 2;
}

int cli_run(const cli_command *command, char **argv)
{
    if (command->launch)
        return command->launch(argv);

    /* Only the character set follows the locale: numbers and dates are spelt one way. */
    setlocale(LC_CTYPE, "");
    tzset();

    g_autoptr(GError) error = NULL;
    g_autoptr(read_log) log = read_log_new();
    cli_context context = {.now = time(NULL), .log = log};
    g_autoptr(cli_options) options = cli_options_parse(command, argv, &context, &error);
    if (!options || !command->run(&context, &error))
        return report_failure(command, error);
    report_skips(log);
    return context.exit_status;
}

/* mail_main.c - the program behind "memreport mail". */
#include <signal.h>

#include "cli/commands.h"
#include "cli/mail_history.h"
#include "cli/read.h"
#include "mail/nightly.h"
#include "mail/opt_out.h"
#include "util/error.h"
#include "util/mailbox.h"
#include "util/text.h"
#include "util/timestamp.h"
#include "util/user.h"

#define MOST_SNOOZE_DAYS 3660

static struct {
    char *dry_run;
    char *to;
    gboolean history;
    gboolean stop;
    char *snooze;
    gboolean resume;
} given;

static const GOptionEntry options[] = {
    {"dry-run", 'n', 0, G_OPTION_ARG_FILENAME, &given.dry_run,
     "Write DIR/USER.eml, and send nothing", "DIR"},
    {"to", 0, 0, G_OPTION_ARG_FILENAME, &given.to, "Send every message to ADDRESS instead",
     "ADDRESS"},
    {"history", 0, 0, G_OPTION_ARG_NONE, &given.history, "List who was mailed, and when", NULL},
    {"stop", 0, 0, G_OPTION_ARG_NONE, &given.stop, "Stop your own mail", NULL},
    {"snooze", 0, 0, G_OPTION_ARG_FILENAME, &given.snooze, "Pause your own mail", "DAYS"},
    {"resume", 0, 0, G_OPTION_ARG_NONE, &given.resume, "Get your own mail again", NULL},
    {NULL},
};

static gboolean choose(const cli_context *context, GError **error)
{
    g_autofree char *user = user_own_name();
    gint64 days = 0;
    if (context->all_users || (context->query.user && strcmp(context->query.user, user) != 0))
        return error_usage(error, "you can stop, snooze and resume only your own mail; "
                                  "administrators list other users in mail.exclude.users");
    if (given.snooze &&
        (!span_to_integer(span_of(given.snooze), MOST_SNOOZE_DAYS, &days) || days == 0))
        return error_usage(error, "--snooze: expected a number of days from 1 to %d, found \"%s\"",
                           MOST_SNOOZE_DAYS, given.snooze);
    gint64 quiet_until = given.stop ? OPT_OUT_FOR_GOOD : days ? context->now + days * DAY_S : 0;
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out || !opt_out_choose(context->config, quiet_until, error))
        return FALSE;
    if (given.resume)
        fprintf(output_stream(out), "Mail to %s is on.\n", user);
    else
        fprintf(output_stream(out),
                "Mail to %s is off%s%s; \"memreport mail --resume\" turns it on.\n", user,
                days ? " until " : "", days ? timestamp_label_date(quiet_until).text : "");
    return output_commit(out, error);
}

static gboolean read_jobs(void *context, const job_query *query, job_sink sink, void *data,
                          GError **error)
{
    return cli_read(context, query, sink, data, error);
}

static void warn_of_each(const GPtrArray *sentences)
{
    for (guint i = 0; i < sentences->len; i++)
        cli_warn("%s", (const char *)sentences->pdata[i]);
}

static gboolean print_rehearsal(const cli_context *context, const nightly_result *result,
                                GError **error)
{
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out)
        return FALSE;
    guint mailed = 0;
    for (guint i = 0; i < result->plans->len; i++) {
        const user_plan *plan = result->plans->pdata[i];
        g_autofree char *line =
            g_strdup_printf("%-12s %s %s", plan->user,
                            plan->outcome == OUTCOME_SENT ? "mail:" : "skip:", plan->why);
        g_autofree char *printable = text_printable(line);
        fprintf(output_stream(out), "%s\n", printable);
        mailed += plan->outcome == OUTCOME_SENT;
    }
    if (result->survey)
        fprintf(output_stream(out), "%s of %s would be mailed. The ledger is unchanged.\n",
                label_count(mailed).text, label_plural(result->plans->len, "user").text);
    return output_commit(out, error);
}

static gboolean run_night(cli_context *context, GError **error)
{
    if (given.to && !mailbox_is_address(given.to))
        return error_usage(error, "--to: expected an address, found \"%s\"", given.to);
    nightly_options night = {context->config, context->query, context->inputs, given.dry_run,
                             given.to,        read_jobs,      context,         context->log};
    if (night.window.until == QUERY_NO_END)
        night.window.until = context->now + 1;
    /* Past a file size limit, let the ledger report its failed write. */
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(nightly_result) result = nightly_run(&night);

    gboolean rehearsal = given.dry_run || given.to;
    if (rehearsal && !print_rehearsal(context, result, error))
        return FALSE;
    if (rehearsal) {
        cli_warn_assumptions(context);
        warn_of_each(result->warnings);
    } else {
        warn_of_each(result->untold);
    }
    /* Skipped records are among the warnings, and would make cron speak every night. */
    if (rehearsal || result->has_digest)
        context->log->skipped = 0;
    warn_of_each(result->failures);
    context->exit_status = result->failures->len > 0;
    return TRUE;
}

static gboolean run(cli_context *context, GError **error)
{
    int choices = given.stop + given.resume + (given.snooze != NULL);
    if (choices + given.history + (given.dry_run || given.to) > 1)
        return error_usage(error, "give only one of --stop, --snooze, --resume, --history and a "
                                  "rehearsal");
    if (given.history)
        return mail_history_print(context, error);
    if (context->format != FORMAT_TEXT)
        return error_usage(error, "--format goes with --history");
    return choices > 0 ? choose(context, error) : run_night(context, error);
}

int main(int argc, char **argv)
{
    (void)argc;
    const cli_command command = {
        .name = mail_command.name,
        .summary = mail_command.summary,
        .details = "Run nightly, it mails each user who had a job killed for memory, or who holds\n"
                   "memory that others could use, at most once a week; the administrators get a\n"
                   "digest. A good run prints nothing. --dry-run and --to rehearse it: they say\n"
                   "why each user would or would not be mailed, and leave the ledger as it is.\n"
                   "The window is the last 7 days, or all of an --input; --until sets the night.",
        .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
        .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON),
        .default_days = 7,
        .options = options,
        .run = run,
    };
    return cli_run(&command, argv);
}

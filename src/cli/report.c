/* The default command: one user's report, the site's, or the jobs that are running. */
#include <unistd.h>

#include "cli/commands.h"
#include "cli/empty.h"
#include "cli/read.h"
#include "cli/running.h"
#include "render/report_data.h"
#include "render/report_html.h"
#include "render/report_text.h"
#include "util/error.h"
#include "util/user.h"

#define WORKLOADS_SHOWN 10
#define USERS_SHOWN 25
/* A file or an account with more users than this is shown as a site. */
#define MOST_USER_REPORTS 10

static gboolean running;
static int top = -1;

static const GOptionEntry options[] = {
    {"running", 'r', 0, G_OPTION_ARG_NONE, &running, "List running jobs with their use so far",
     NULL},
    {"top", 'n', 0, G_OPTION_ARG_INT, &top, "Show N workloads or users; 0 is all", "N"},
    {NULL},
};

static guint rows_or(guint usual)
{
    return top < 0 ? usual : top == 0 ? G_MAXUINT : (guint)top;
}

static gboolean shows_site(const cli_context *context, const site_report *report)
{
    return context->all_users || report->users->len > MOST_USER_REPORTS;
}

/* PrivateData filters sacct's answer without a word. */
static gboolean others_may_be_hidden(const cli_context *context, const site_report *report)
{
    if (!context->all_users || context->inputs || report->users->len != 1 || getuid() == 0)
        return FALSE;
    g_autofree char *caller = user_own_name();
    return strcmp(((const user_report *)report->users->pdata[0])->user, caller) == 0;
}

static void print_text(const cli_context *context, const site_report *report, FILE *out)
{
    terminal screen = terminal_for(out);
    if (report->users->len == 0) {
        g_autofree char *why = cli_explain_empty(context);
        terminal_say(&screen, TONE_PLAIN, "", "%s", why);
    } else if (shows_site(context, report)) {
        report_print_site(&screen, report, rows_or(USERS_SHOWN));
    } else {
        for (guint i = 0; i < report->users->len; i++) {
            if (i > 0)
                fputs("\n\n", out);
            report_print_user(&screen, report, report->users->pdata[i], rows_or(WORKLOADS_SHOWN));
        }
    }
    if (others_may_be_hidden(context, report))
        terminal_say(&screen, TONE_PLAIN, "",
                     "Only your jobs were found; the scheduler may hide other people's from you.");
    report_print_log(&screen, context->log);
}

static gboolean write_report(cli_context *context, FILE *out, GError **error)
{
    gboolean workloads = !context->all_users;
    g_autoptr(site_report) report = cli_summarise(
        context, &context->query, workloads ? SUMMARY_WORKLOADS : SUMMARY_TOTALS, error);
    if (!report)
        return FALSE;
    if (report->users->len == 0 && context->format != FORMAT_TEXT)
        cli_warn_empty(context);

    switch (context->format) {
    case FORMAT_CSV:
        report_write_csv(out, report, workloads);
        cli_warn_assumptions(context);
        return TRUE;
    case FORMAT_JSON:
        report_write_json(out, report, workloads, context->log);
        return TRUE;
    case FORMAT_HTML:
        return report_render_html(out, report, workloads && report->users->len == 1, context->log,
                                  context->config, error);
    default:
        print_text(context, report, out);
        return TRUE;
    }
}

static gboolean run(cli_context *context, GError **error)
{
    if (top < -1)
        return error_usage(error, "--top: expected 0 or more");
    if (running && (context->window_given || context->format == FORMAT_HTML))
        return error_usage(error, "--running takes no dates, and has no HTML form");
    g_autoptr(output) out = cli_open_output(context, error);
    return out &&
           (running ? cli_write_running : write_report)(context, output_stream(out), error) &&
           output_commit(out, error);
}

const cli_command report_command = {
    .name = "",
    .usage = "[COMMAND]",
    .summary = "Compare the memory that jobs asked for with what they used, and say what to\n"
               "ask for. By default: your own jobs that ended in the last 7 days.",
    .details = "DATE is local time, as 2026-01-31 or 2026-01-31T08:00. With --input, nothing is\n"
               "filtered unless you ask. --version prints the version. See memreport(1).\n",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
    .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON) |
               FORMAT_BIT(FORMAT_HTML),
    .default_days = 7,
    .own_jobs = TRUE,
    .options = options,
    .run = run,
};

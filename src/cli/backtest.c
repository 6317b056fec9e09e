#include "analysis/backtest.h"
#include "cli/commands.h"
#include "cli/empty.h"
#include "cli/read.h"
#include "render/backtest.h"
#include "render/table.h"
#include "render/terminal.h"
#include "util/error.h"
#include "util/span.h"

static char *by;
static char *cadence_word;
static char *lookback;

static const GOptionEntry options[] = {
    {"by", 0, 0, G_OPTION_ARG_FILENAME, &by, "List each job's advice, as CSV or JSON", "job"},
    {"cadence", 0, 0, G_OPTION_ARG_FILENAME, &cadence_word,
     "How often advice is renewed; live by default", "live|nightly|weekly"},
    {"lookback", 0, 0, G_OPTION_ARG_FILENAME, &lookback,
     "Advise from the last N days; 30 unless configured", "N"},
    {NULL},
};

static gboolean read_options(cli_context *context, backtest_cadence *cadence, GError **error)
{
    if (by && !span_equals_any_case(span_of(by), "job"))
        return error_usage(error, "--by: expected job, found \"%s\"", by);
    int word = cadence_word ? span_find_word(span_of(cadence_word), backtest_cadence_words) : 0;
    if (word < 0)
        return error_usage(error, "--cadence: expected live, nightly or weekly, found \"%s\"",
                           cadence_word);
    *cadence = (backtest_cadence)word;
    gint64 *days = &context->config->advice.lookback_days;
    if (lookback && (!span_to_integer(span_of(lookback), MOST_LOOKBACK_DAYS, days) || *days == 0))
        return error_usage(error, "--lookback: expected a whole number from 1 to %d, found \"%s\"",
                           MOST_LOOKBACK_DAYS, lookback);
    if (by && context->format == FORMAT_TEXT)
        context->format = FORMAT_CSV;
    return TRUE;
}

static void write_job(const backtest_job *job, void *table)
{
    table_writer_add(table, job);
}

static backtest_result list_jobs(FILE *out, output_format format, backtest *history,
                                 backtest_cadence cadence)
{
    g_autoptr(table_writer) table = table_writer_new(out, format, backtest_job_columns);
    backtest_result result =
        backtest_replay(history, &advice_standard_rule, cadence, write_job, table);
    table_writer_finish(table);
    return result;
}

static void explain_empty(const cli_context *context, FILE *out, const backtest_result *result)
{
    g_autofree char *why =
        result->unscored_jobs == 0
            ? cli_explain_empty(context)
            : g_strdup_printf("Found %s, but none has a request, a run time and a usable peak.",
                              label_plural(result->unscored_jobs, "job").text);
    terminal screen = terminal_for(out);
    if (context->format == FORMAT_TEXT)
        terminal_say(&screen, TONE_PLAIN, "", "%s", why);
    else
        cli_warn("%s", why);
}

static gboolean run(cli_context *context, GError **error)
{
    backtest_cadence cadence = CADENCE_LIVE;
    if (!read_options(context, &cadence, error))
        return FALSE;
    g_autoptr(output) out = cli_open_output(context, error);
    g_autoptr(backtest) history = backtest_new(context->config, &context->query);
    if (!out || !cli_read(context, backtest_query(history), backtest_add, history, error))
        return FALSE;

    FILE *stream = output_stream(out);
    backtest_result result =
        by ? list_jobs(stream, context->format, history, cadence)
           : backtest_replay(history, &advice_standard_rule, cadence, NULL, NULL);
    gboolean empty = result.scores[CONTENDER_OWN].jobs == 0;
    if (empty)
        explain_empty(context, stream, &result);
    if (!by && !(empty && context->format == FORMAT_TEXT))
        backtest_print(stream, context->format, &result);
    cli_warn_assumptions(context);
    return output_commit(out, error);
}

const cli_command backtest_command = {
    .name = "backtest",
    .summary = "Show what the advice would have done on this history",
    .details = "Replays the jobs in time order, by default every user's last 90 days. Each job is\n"
               "given the advice that its owner's report held when it was submitted. The memory\n"
               "saved, jobs killed and core-hours lost are set beside those of the users' own\n"
               "requests and of asking for the largest earlier peak x 1.2.",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
    .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON),
    .default_days = 90,
    .options = options,
    .run = run,
};

/* memreport check: test the configuration and each source, and say how to mend what is wrong. */
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/read.h"
#include "render/report_words.h"
#include "render/terminal.h"
#include "source/source.h"
#include "util/error.h"
#include "util/timestamp.h"

/* How much of a source's newest history is read. */
#define SAMPLE_DAYS 7
#define QUIET_DAYS 2
#define POORLY_MEASURED 0.5

typedef enum {
    FINDING_OK,
    FINDING_NOTE,
    FINDING_WARNING,
    FINDING_PROBLEM,
} finding_level;

typedef struct {
    const cli_context *context;
    terminal screen;
    gint64 counts[FINDING_PROBLEM + 1];
} checker;

G_GNUC_PRINTF(3, 4)
static void find(checker *check, finding_level level, const char *format, ...)
{
    static const char *const leads[] = {"  ok       ", "  note     ", "  warning  ", "  PROBLEM  "};
    static const text_tone tones[] = {TONE_PLAIN, TONE_PLAIN, TONE_WARNING, TONE_BAD};
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    terminal_say(&check->screen, tones[level], leads[level], "%s", text);
    check->counts[level]++;
}

/* A file that is absent is for its reader to report. */
static void check_mode(checker *check, const char *path, mode_t unsafe, const char *risk,
                       const char *mend)
{
    struct stat status;
    if (path && stat(path, &status) == 0 && !S_ISCHR(status.st_mode) && (status.st_mode & unsafe))
        find(check, FINDING_PROBLEM, "%s has mode %03o, so %s. Run: chmod %s %s", path,
             status.st_mode & 0777, risk, mend, path);
}

static void check_configuration(checker *check)
{
    const site_config *config = check->context->config;
    terminal_say(&check->screen, TONE_STRONG, "", "Configuration");
    if (config->path)
        find(check, FINDING_OK, "%s is valid.", config->path);
    else
        find(check, FINDING_OK, "There is no %s, so the defaults apply.", CONFIG_DEFAULT_PATH);

    check_mode(check, config->path, S_IWOTH, "anyone can choose the programs that memreport runs",
               "o-w");
    const char *secrets[] = {config->slurm.password_file, config->slurm.slurmdbd_conf};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++)
        check_mode(check, secrets[i], S_IRWXO, "anyone can get the database password", "o-rwx");
    check_mode(check, config->state_dir, S_IWOTH, "anyone can replace the ledger or the archive",
               "o-w");

    if (!config->mail.from)
        return;
    g_auto(GStrv) words =
        config->mail.sendmail ? mail_config_words(config->mail.sendmail, NULL) : NULL;
    g_autofree char *sendmail = words ? g_find_program_in_path(words[0]) : NULL;
    if (sendmail)
        find(check, FINDING_OK, "Mail goes through %s. Rehearse with: memreport mail --dry-run DIR",
             sendmail);
    else
        find(check, FINDING_PROBLEM,
             "%s is not a program. Install a mail transport such as msmtp, "
             "or set mail.sendmail.",
             words ? words[0] : "mail.sendmail");
}

static void check_dates(checker *check, const source_extent *extent)
{
    if (extent->first_end == UNKNOWN)
        return;
    find(check, FINDING_OK, "Its jobs cover %s.",
         timestamp_label_range(extent->first_end, extent->last_end).text);
    gint64 quiet_s = check->context->now - extent->last_end;
    if (quiet_s > QUIET_DAYS * DAY_S && !check->context->inputs)
        find(check, FINDING_WARNING,
             "No job has ended for %s. Check that the scheduler still writes here.",
             duration_label(quiet_s).text);
}

static void check_measured(checker *check, const site_report *report)
{
    const usage_totals *usage = &report->usage;
    if (usage->jobs == 0) {
        find(check, FINDING_WARNING,
             "It gave no finished jobs. Check the name of the source, that "
             "accounting is on, and that you may see the jobs.");
        return;
    }
    g_autofree char *heading = words_heading(report, NULL);
    find(check, FINDING_OK, "%s (%s of jobs, %s of core-hours).", heading,
         label_percent((double)usage->measured_jobs / (double)usage->jobs).text,
         label_percent(usage_measured_share(usage)).text);
    if (usage_measured_share(usage) < POORLY_MEASURED)
        find(check, FINDING_WARNING,
             "Most work has no trustworthy peak, and gets no advice. In Slurm, "
             "set JobAcctGatherType and keep step rows (PurgeStepAfter); in Grid Engine, turn off "
             "ACCT_RESERVED_USAGE. \"memreport job ID\" gives the cause for one job.");
    if (usage->unrequested_jobs * 2 > usage->jobs)
        find(check, FINDING_NOTE, "%s of jobs have no memory request, so they have no efficiency.",
             label_percent((double)usage->unrequested_jobs / (double)usage->jobs).text);
}

static void check_log(checker *check, const read_log *log)
{
    for (guint i = 0; i < log->versions->len; i++)
        find(check, FINDING_OK, "Written by %s.", (const char *)log->versions->pdata[i]);
    for (guint i = 0; i < log->assumptions->len; i++)
        find(check, FINDING_NOTE, "%s", (const char *)log->assumptions->pdata[i]);
    if (log->skipped > 0)
        find(check, FINDING_WARNING, "Skipped %s; mend or remove them. The first: %s",
             label_plural(log->skipped, "record").text, (const char *)log->skips->pdata[0]);
}

static gboolean sample_source(checker *check, const job_source *source, GError **error)
{
    const cli_context *context = check->context;
    g_autoptr(read_log) extent_log = read_log_new();
    g_autoptr(read_log) log = read_log_new();
    job_query window = context->query;
    read_request request = {context->config, &window, extent_log, summary_add, NULL};
    source_extent extent = {UNKNOWN, context->now, FALSE};
    if (source_tells_extent(source) && !source_find_extent(source, &request, &extent, error))
        return FALSE;
    if (!context->window_given && !context->inputs)
        window.since = MAX(extent.last_end - SAMPLE_DAYS * DAY_S, QUERY_NO_START);

    g_autoptr(summary) totals = summary_new(context->config, &window, SUMMARY_TOTALS);
    request.data = totals;
    request.log = log;
    if (!source_read(source, &request, error))
        return FALSE;
    g_autoptr(site_report) report = summary_finish(totals, error);
    if (!report)
        return FALSE;
    check_dates(check, &extent);
    check_measured(check, report);
    check_log(check, log);
    return TRUE;
}

static void check_sources(checker *check)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sources = cli_sources(check->context, &query_everything, &error);
    if (!sources)
        find(check, FINDING_PROBLEM, "%s.", error->message);
    for (guint i = 0; sources && i < sources->len; i++) {
        const job_source *source = sources->pdata[i];
        fputc('\n', check->screen.out);
        terminal_say(&check->screen, TONE_STRONG, "", "Source: %s", source->name);
        if (!sample_source(check, source, &error))
            find(check, FINDING_PROBLEM, "%s", error->message);
        g_clear_error(&error);
    }
}

static gboolean run(cli_context *context, GError **error)
{
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out)
        return FALSE;
    checker check = {context, terminal_for(output_stream(out))};
    check_configuration(&check);
    check_sources(&check);
    fputc('\n', check.screen.out);
    terminal_say(&check.screen, TONE_STRONG, "", "%s, %s.",
                 label_plural(check.counts[FINDING_PROBLEM], "problem").text,
                 label_plural(check.counts[FINDING_WARNING], "warning").text);
    context->exit_status = check.counts[FINDING_PROBLEM] > 0;
    return output_commit(out, error);
}

const cli_command check_command = {
    .name = "check",
    .summary = "Test the configuration and each source",
    .details = "Reads each source's newest 7 days unless given dates. Exits 1 if it finds a\n"
               "problem; warnings do not change the exit status.\n",
    .takes = TAKES_WINDOW | TAKES_SOURCES,
    .run = run,
};

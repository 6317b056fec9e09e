#include "render/report_text.h"

#include <math.h>
#include <string.h>

#include "render/report_words.h"
#include "util/size.h"
#include "util/text.h"

#define FINDINGS_SHOWN 3
#define LONG_NAME 20

text_tone report_tone(advice_verdict verdict)
{
    static const text_tone tones[] = {[ADVICE_NONE] = TONE_PLAIN,
                                      [ADVICE_KEEP] = TONE_GOOD,
                                      [ADVICE_LOWER] = TONE_WARNING,
                                      [ADVICE_RAISE] = TONE_BAD};
    return tones[verdict];
}

void report_print_gauges(const terminal *screen, const usage_totals *usage)
{
    g_autofree char *memory = words_memory_used(usage);
    terminal_gauge(screen, "Memory used", usage_efficiency(usage), memory);
    if (isnan(usage_cpu_efficiency(usage)))
        return;
    g_autofree char *cpu =
        g_strdup_printf("%s of %s core-hours", label_amount(usage->cpu_s / HOUR_S).text,
                        label_amount(usage->cpu_core_s / HOUR_S).text);
    terminal_gauge(screen, "CPU used", usage_cpu_efficiency(usage), cpu);
}

static void print_totals(const terminal *screen, const site_report *report, const user_report *user)
{
    g_autofree char *heading = words_heading(report, user);
    terminal_say(screen, TONE_STRONG, "", "%s", heading);
    fputc('\n', screen->out);
    report_print_gauges(screen, user ? &user->usage : &report->usage);
    fputc('\n', screen->out);
}

static void print_caveats(const terminal *screen, const usage_totals *usage)
{
    g_autofree char *caveats = words_caveats(usage);
    if (*caveats) {
        fputc('\n', screen->out);
        terminal_say(screen, TONE_PLAIN, "", "%s", caveats);
    }
}

static void print_rest(const terminal *screen, guint count, guint shown, const char *noun)
{
    if (count > shown)
        terminal_say(screen, TONE_PLAIN, "", "and %s; --top 0 shows all",
                     label_plural(count - shown, noun).text);
}

static char *name_cell(const user_report *user, const workload_report *workload)
{
    /* A pipeline's process is known by the last part of PIPELINE:STAGE:PROCESS. */
    const char *name = words_name(workload);
    const char *last = strrchr(name, ':');
    gboolean shorten = strlen(name) > LONG_NAME && last && g_ascii_isalpha(last[1]);
    return g_strconcat(shorten ? last + 1 : name, user->clusters->len > 1 ? "@" : NULL,
                       workload->newest->cluster, NULL);
}

/* Beside figures for a core, such an option can look like no change, or like a rise. */
static gboolean is_advised_for_several_cores(const workload_report *workload)
{
    const job_record *job = workload->newest;
    return workload->verdict >= ADVICE_LOWER && job->request.scope > SCOPE_CORE &&
           job->requested_bytes > 0 && job->cores > job->request.units;
}

static void print_workloads(const terminal *screen, const user_report *user, guint shown)
{
    static const char *const headings[] = {"~WORKLOAD",  ">JOBS", ">CORES",  ">ASKED/CORE",
                                           ">PEAK/CORE", ">USED", "ASK FOR", NULL};
    g_autoptr(text_table) table = text_table_new(screen, headings);
    const workload_report *example = NULL;
    for (guint i = 0; i < shown; i++) {
        const workload_report *workload = user->workloads->pdata[i];
        g_autofree char *name = name_cell(user, workload);
        if (!example && is_advised_for_several_cores(workload))
            example = workload;
        text_table_add(table, report_tone(workload->verdict),
                       (const char *[]){name, label_count(workload->usage.jobs).text,
                                        label_count(workload->newest->cores).text,
                                        words_asked(workload).text, words_peak(workload).text,
                                        words_used(workload).text, words_action(workload)});
    }
    text_table_print(table);
    print_rest(screen, user->workloads->len, shown, "more workload");
    if (example)
        terminal_say(
            screen, TONE_PLAIN, "", "%s is shared by several cores, and replaces %s.",
            example->directive,
            size_label(example->newest->requested_bytes / example->newest->request.units).text);
}

void report_print_finding(const terminal *screen, const workload_report *workload)
{
    g_autofree char *finding = words_finding(workload);
    terminal_say(screen, TONE_PLAIN, "", "%s", finding);
    g_auto(GStrv) lines = g_strsplit(workload->snippet, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *printable = text_printable(*line);
        fprintf(screen->out, "    %s\n", printable);
    }
}

/* Every request to raise is explained; of the rest, the first few that change something, or
 * where nothing does, the first few at all. */
static void print_findings(const terminal *screen, const user_report *user, guint shown)
{
    guint printed = 0;
    for (int changes = TRUE; changes >= FALSE && printed < FINDINGS_SHOWN; changes--) {
        for (guint i = 0; i < shown; i++) {
            const workload_report *workload = user->workloads->pdata[i];
            gboolean wanted =
                changes ? workload->verdict >= ADVICE_LOWER : workload->verdict == ADVICE_NONE;
            if (!wanted || (printed >= FINDINGS_SHOWN && workload->verdict != ADVICE_RAISE))
                continue;
            if (printed++ == 0)
                fputc('\n', screen->out);
            report_print_finding(screen, workload);
        }
    }
}

void report_print_user(const terminal *screen, const site_report *report, const user_report *user,
                       guint most_rows)
{
    guint shown = MIN(user->workloads->len, most_rows);
    print_totals(screen, report, user);
    print_workloads(screen, user, shown);
    print_findings(screen, user, shown);
    if (*user->start_text) {
        fputc('\n', screen->out);
        terminal_say(screen, TONE_PLAIN, "", "%s", user->start_text);
    }
    print_caveats(screen, &user->usage);
}

static label hours_if(gboolean known, byte_seconds amount)
{
    return label_amount(known ? gib_hours(amount) : NAN);
}

void report_print_site(const terminal *screen, const site_report *report, guint most_rows)
{
    static const char *const headings[] = {"~USER",       ">JOBS",         ">MEASURED",
                                           ">HELD GiB-h", ">UNUSED GiB-h", ">USED",
                                           ">CPU",        ">KILLED",       NULL};
    print_totals(screen, report, NULL);
    guint shown = MIN(report->users->len, most_rows);
    g_autoptr(text_table) table = text_table_new(screen, headings);
    for (guint i = 0; i < shown; i++) {
        const user_report *user = report->users->pdata[i];
        const usage_totals *usage = &user->usage;
        text_table_add(
            table, usage->killed_jobs > 0 ? TONE_BAD : TONE_PLAIN,
            (const char *[]){*user->user ? user->user : "-", label_count(usage->jobs).text,
                             label_count(usage->measured_jobs).text,
                             hours_if(usage->unrequested_jobs < usage->jobs, usage->requested).text,
                             hours_if(usage_scored(usage) > 0, usage->unused).text,
                             label_percent(usage_efficiency(usage)).text,
                             label_percent(usage_cpu_efficiency(usage)).text,
                             label_count(usage->killed_jobs).text});
    }
    text_table_print(table);
    print_rest(screen, report->users->len, shown, "more user");
    print_caveats(screen, &report->usage);
    terminal_say(screen, TONE_PLAIN, "", "--user NAME shows what to ask for.");
}

void report_print_log(const terminal *screen, const read_log *log)
{
    if (log->assumptions->len > 0 || log->skipped > 0)
        fputc('\n', screen->out);
    for (guint i = 0; i < log->assumptions->len; i++)
        terminal_say(screen, TONE_PLAIN, "", "%s", (const char *)log->assumptions->pdata[i]);
    if (log->skipped > 0)
        terminal_say(screen, TONE_WARNING, "", "%s could not be read, and %s not counted.",
                     label_plural(log->skipped, "record").text, log->skipped == 1 ? "is" : "are");
}

#include "render/backtest.h"

#include <math.h>

#include "render/table.h"
#include "render/terminal.h"
#include "util/timestamp.h"

static label percent(double fraction, int decimals)
{
    return isnan(fraction) ? label_printf("-") : label_printf("%.*f%%", decimals, 100 * fraction);
}

static label signed_amount(double amount)
{
    return label_printf("%s%s", amount < 0 ? "-" : "", label_amount(fabs(amount)).text);
}

static void print_scores(const terminal *screen, const backtest_result *result)
{
    static const char *const names[CONTENDERS] = {"own requests", "max x 1.2", "memreport"};
    static const char *const headings[] = {"ASKING BY", ">WASTE", ">GiB-HOURS SAVED", ">KILLED",
                                           ">CAUSED",   ">LOST",  ">COVERED",         NULL};
    g_autoptr(text_table) table = text_table_new(screen, headings);
    for (int i = 0; i < CONTENDERS; i++) {
        const backtest_score *score = &result->scores[i];
        const label cells[] = {percent(score->waste, 1),  signed_amount(score->saved_gib_hours),
                               percent(score->killed, 2), percent(score->caused, 2),
                               percent(score->lost, 2),   percent(score->covered, 0)};
        text_table_add(table, TONE_PLAIN,
                       (const char *[]){names[i], cells[0].text, cells[1].text, cells[2].text,
                                        cells[3].text, cells[4].text, cells[5].text});
    }
    text_table_print(table);
}

static void print_outcome(const terminal *screen, const backtest_result *result)
{
    const backtest_score *advice = &result->scores[CONTENDER_ADVICE];
    gint64 rescued =
        result->scores[CONTENDER_OWN].killed_jobs - (advice->killed_jobs - advice->caused_jobs);
    terminal_say(screen, TONE_PLAIN, "",
                 "Following the advice would have %s %s GiB-hours. It would have killed %s that "
                 "had asked for enough, losing %s core-hours, and rescued %s that had not.",
                 advice->saved_gib_hours < 0 ? "cost" : "saved",
                 label_amount(fabs(advice->saved_gib_hours)).text,
                 label_plural(advice->caused_jobs, "job").text,
                 label_amount(advice->lost_core_hours).text, label_count(rescued).text);
}

static void print_text(FILE *out, const backtest_result *result)
{
    terminal screen = terminal_for(out);
    terminal_say(&screen, TONE_STRONG, "", "%s, %s: %s advice from the last %s",
                 label_plural(result->scores[CONTENDER_OWN].jobs, "job").text,
                 timestamp_label_range(result->first_end, result->last_end).text,
                 backtest_cadence_words[result->cadence],
                 label_plural(result->lookback_days, "day").text);
    fputc('\n', out);
    print_outcome(&screen, result);
    fputc('\n', out);
    print_scores(&screen, result);
    fputc('\n', out);
    terminal_say(&screen, TONE_PLAIN, "",
                 "WASTE is memory held and not needed, killed attempts included. KILLED jobs die "
                 "at their first attempt; CAUSED are those that their own request would have "
                 "carried, and LOST is their share of all core-hours. COVERED is the share of "
                 "requested memory that got advice.");
    if (result->unscored_jobs > 0)
        terminal_say(&screen, TONE_PLAIN, "",
                     "Not scored: %s without a request, a run time or a usable peak.",
                     label_plural(result->unscored_jobs, "job").text);
}

void backtest_print(FILE *out, output_format format, const backtest_result *result)
{
    if (format == FORMAT_TEXT) {
        print_text(out, result);
        return;
    }
    g_autoptr(table_writer) table = table_writer_new(out, format, backtest_score_columns);
    for (int i = 0; i < CONTENDERS; i++)
        table_writer_add(table, &result->scores[i]);
    table_writer_finish(table);
}

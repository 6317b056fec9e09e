/* An array at a glance: totals, a histogram of peaks, and the tasks that stand out. */
#include "render/job_view.h"

#include <math.h>

#include "render/report_text.h"
#include "util/size.h"

#define BINS 8
#define BAR_CELLS 40
#define OUTLIERS_SHOWN 8

static gint64 peak_at(const GPtrArray *measured, guint index)
{
    return ((const job_record *)measured->pdata[index])->peak_bytes;
}

static int compare_peaks(gconstpointer left, gconstpointer right)
{
    gint64 a = (*(job_record *const *)left)->peak_bytes;
    gint64 b = (*(job_record *const *)right)->peak_bytes;
    return (a > b) - (a < b);
}

static void print_histogram(const terminal *screen, const GPtrArray *measured)
{
    gint64 least = peak_at(measured, 0);
    gint64 range = peak_at(measured, measured->len - 1) - least + 1;
    /* Narrower bins than this would get the same label. */
    gint64 width = MAX(divide_up(range, MIN(BINS, measured->len)), (least + range) / 16 + 1);
    gint64 counts[BINS] = {0};
    gint64 tallest = 1;
    for (guint i = 0; i < measured->len; i++) {
        gint64 count = ++counts[(peak_at(measured, i) - least) / width];
        tallest = MAX(tallest, count);
    }

    static const char *const headings[] = {">PEAK FROM", ">TO", ">TASKS", "", NULL};
    g_autoptr(text_table) table = text_table_new(screen, headings);
    for (gint64 bin = 0; bin * width < range; bin++) {
        g_autofree char *bar =
            terminal_bar(screen, 1, (int)divide_up(counts[bin] * BAR_CELLS, tallest));
        text_table_add(table, TONE_PLAIN,
                       (const char *[]){size_label(least + bin * width).text,
                                        size_label(least + MIN((bin + 1) * width, range - 1)).text,
                                        label_count(counts[bin]).text, bar});
    }
    fputc('\n', screen->out);
    text_table_print(table);
}

static void list_tasks(const terminal *screen, text_tone tone, const char *title,
                       const GPtrArray *tasks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(tasks->len, OUTLIERS_SHOWN); i++) {
        const job_record *task = tasks->pdata[i];
        g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", task->job_id);
        if (job_has_trusted_peak(task))
            g_string_append_printf(text, " (%s)", size_label(task->peak_bytes).text);
    }
    if (tasks->len > OUTLIERS_SHOWN)
        g_string_append_printf(text, " and %s more", label_count(tasks->len - OUTLIERS_SHOWN).text);
    if (tasks->len > 0)
        terminal_say(screen, tone, label_printf("%-13s", title).text, "%s", text->str);
}

/* An outlier lies above Tukey's upper fence, and a quarter above the median. */
static void print_outliers(const terminal *screen, const GPtrArray *measured)
{
    guint last = measured->len - 1;
    gint64 median = peak_at(measured, last / 2);
    gint64 upper = peak_at(measured, last * 3 / 4);
    gint64 fence = MAX(upper + (upper - peak_at(measured, last / 4)) * 3 / 2, median * 5 / 4);
    g_autoptr(GPtrArray) outliers = g_ptr_array_new();
    for (guint i = last; i > 0 && peak_at(measured, i) > fence; i--)
        g_ptr_array_add(outliers, measured->pdata[i]);

    const job_record *largest = measured->pdata[last];
    terminal_say(screen, TONE_PLAIN, "Peaks        ", "smallest %s, median %s, largest %s (%s)",
                 size_label(peak_at(measured, 0)).text, size_label(median).text,
                 size_label(largest->peak_bytes).text, largest->job_id);
    list_tasks(screen, TONE_PLAIN, "Outliers", outliers);
}

/* Tasks differ where the request was changed while some still waited. */
static void print_request(const terminal *screen, const GPtrArray *tasks)
{
    gint64 least = G_MAXINT64;
    gint64 most = UNKNOWN;
    for (guint i = 0; i < tasks->len; i++) {
        gint64 bytes = ((const job_record *)tasks->pdata[i])->requested_bytes;
        least = bytes > 0 ? MIN(least, bytes) : least;
        most = MAX(most, bytes);
    }
    if (least < most)
        terminal_say(screen, TONE_PLAIN, "Asked for    ", "%s to %s for each task",
                     size_label_precise(least).text, size_label_precise(most).text);
    else if (most > 0)
        terminal_say(screen, TONE_PLAIN, "Asked for    ", "%s for each task",
                     size_label_precise(most).text);
}

void array_print(const terminal *screen, const GPtrArray *tasks, const workload_report *workload)
{
    usage_totals usage = {0};
    g_autoptr(GPtrArray) measured = g_ptr_array_new();
    g_autoptr(GPtrArray) killed = g_ptr_array_new();
    g_autoptr(GPtrArray) running = g_ptr_array_new();
    for (guint i = 0; i < tasks->len; i++) {
        job_record *task = tasks->pdata[i];
        if (job_is_running(task)) {
            g_ptr_array_add(running, task);
            continue;
        }
        usage_add(&usage, task);
        if (job_has_trusted_peak(task))
            g_ptr_array_add(measured, task);
        else if (task->quality == PEAK_KILLED)
            g_ptr_array_add(killed, task);
    }
    g_ptr_array_sort(measured, compare_peaks);

    const job_record *first = tasks->pdata[0];
    terminal_say(screen, TONE_STRONG, "",
                 "Array %" G_GINT64_FORMAT " \"%s\" of %s: %s, %s measured", first->array_id,
                 first->name, first->user, label_plural(tasks->len, "task").text,
                 label_count(measured->len).text);
    fputc('\n', screen->out);
    print_request(screen, tasks);
    report_print_gauges(screen, &usage);
    if (measured->len > 0)
        print_outliers(screen, measured);
    list_tasks(screen, TONE_BAD, "Killed", killed);
    if (running->len == 0)
        job_print_advice(screen, workload);
    if (measured->len > 0 && peak_at(measured, 0) < peak_at(measured, measured->len - 1))
        print_histogram(screen, measured);
    if (running->len > 0) {
        fputc('\n', screen->out);
        running_print(screen, running);
    }
}

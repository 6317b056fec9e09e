#include "render/run_view.h"

#include <signal.h>
#include <stdlib.h>

#include "render/json.h"
#include "util/size.h"
#include "util/text.h"
#include "util/timestamp.h"

#define COMMAND_WIDTH 36
#define TITLE_WIDTH 26
#define SHORTEST_CHART 8

static label label_elapsed(double seconds)
{
    if (seconds < 10)
        return label_printf("%.*f s", seconds < 1 ? 2 : 1, seconds);
    return duration_label((gint64)(seconds + 0.5));
}

static void print_heading(const terminal *screen, const run_view *view)
{
    const measurement *result = view->result;
    g_autofree char *words = g_strjoinv(" ", view->argv);
    g_autofree char *command = text_fit(words, COMMAND_WIDTH);
    label ending = result->signal > 0 ? label_printf("killed by signal %d", (int)result->signal)
                                      : label_printf("exit status %d", (int)result->exit_status);
    terminal_say(screen, TONE_STRONG, "memreport: ", "%s: %s after %s", command, ending.text,
                 label_elapsed(result->elapsed_s).text);
}

static void print_history(const terminal *screen, const measurement *result)
{
    static const char *const blocks[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const letters[] = {"_", ".", ":", "-", "=", "+", "*", "#"};
    const gint64 top = G_N_ELEMENTS(blocks) - 1;
    if (result->history_count < SHORTEST_CHART || result->peak_bytes <= 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    for (int i = 0; i < result->history_count; i++) {
        gint64 level = (result->history[i] * top + result->peak_bytes / 2) / result->peak_bytes;
        g_string_append(line, (screen->unicode ? blocks : letters)[CLAMP(level, 0, top)]);
    }
    terminal_say(screen, TONE_PLAIN, "Over time    ", "%s", line->str);
}

static void print_sizes(const terminal *screen, const measurement *result)
{
    gboolean several = result->most_processes > 1;
    const char *how = result->spiked ? ", in a spike between samples"
                      : several      ? ", with shared pages counted once"
                                     : "";
    if (result->peak_high_bytes > result->peak_bytes)
        terminal_say(screen, TONE_STRONG, "Peak         ", "%s resident, and at most %s",
                     size_label_precise(result->peak_bytes).text,
                     size_label_precise(result->peak_high_bytes).text);
    else
        terminal_say(screen, TONE_STRONG, "Peak         ", "%s resident%s",
                     size_label_precise(result->peak_bytes).text, how);
    if (several)
        terminal_say(screen, TONE_PLAIN, "Summed       ",
                     "%s over %s processes, as schedulers add them up",
                     size_label_precise(result->summed_peak_bytes).text,
                     label_count(result->most_processes).text);
    if (result->virtual_peak_bytes > 0)
        terminal_say(screen, TONE_PLAIN, "Virtual      ", "%s of address space, which is not RAM",
                     size_label_precise(result->virtual_peak_bytes).text);
    else
        terminal_say(screen, TONE_PLAIN, "Virtual      ", "unknown: the command ended too soon");
    terminal_say(screen, TONE_PLAIN, "Cores        ", "%.1f busy on average, %s of CPU time",
                 result->cpu_s / MAX(result->elapsed_s, 0.001), label_elapsed(result->cpu_s).text);
    print_history(screen, result);
}

static void print_processes(const terminal *screen, const measurement *result)
{
    if (result->largest_count < 2)
        return;
    g_autoptr(text_table) table = text_table_new(
        screen, (const char *[]){"LARGEST PROCESSES", ">PID", ">PEAK", ">VIRTUAL", NULL});
    for (int i = 0; i < result->largest_count; i++) {
        const process_peak *each = &result->largest[i];
        label pid = each->pid > 0 ? label_printf("%d", (int)each->pid) : label_printf("-");
        text_table_add(table, TONE_PLAIN,
                       (const char *[]){each->name, pid.text, size_label(each->peak_bytes).text,
                                        size_label(each->virtual_bytes).text});
    }
    fputc('\n', screen->out);
    text_table_print(table);
}

static void add_outcome_notice(GPtrArray *notices, const measurement *result)
{
    gint64 signal_number = measurement_fatal_signal(result);
    if (signal_number == SIGKILL)
        g_ptr_array_add(notices,
                        g_strdup("The command was killed, as happens when memory runs out. It may "
                                 "need more than this peak: measure it again with more."));
    else if (signal_number > 0)
        g_ptr_array_add(notices, g_strdup("A signal cut the command short, so this peak cannot "
                                          "say what to ask for."));
    else if (result->exit_status != 0)
        g_ptr_array_add(notices, g_strdup("The command failed. One that succeeds may need more."));
}

/* The sentences that qualify the figures. */
static GPtrArray *notices_of(const run_view *view)
{
    const measurement *result = view->result;
    GPtrArray *notices = g_ptr_array_new_with_free_func(g_free);
    add_outcome_notice(notices, result);
    if (result->growth_bytes > 0)
        g_ptr_array_add(notices,
                        g_strdup_printf("Memory was still growing at the end, by %s in the last "
                                        "30%% of the run. A longer run will need more.",
                                        size_label(result->growth_bytes).text));
    if (result->peak_high_bytes > result->peak_bytes)
        g_ptr_array_add(notices,
                        g_strdup("Memory changed hands faster than it could be counted, so the "
                                 "peak is a range. Ask for enough to cover its top."));
    if (result->launcher)
        g_ptr_array_add(notices,
                        g_strdup_printf("%s starts its work out of memreport's sight, so these "
                                        "figures leave it out. Put \"memreport run --\" inside, "
                                        "just before your program.",
                                        result->launcher));
    if (result->left_running > 0)
        g_ptr_array_add(notices,
                        g_strdup_printf("%s of its processes outlived the command, and may yet "
                                        "use more.",
                                        label_count(result->left_running).text));
    if (view->requests->len > 0 &&
        result->summed_peak_bytes > g_array_index(view->requests, run_request, 0).bytes)
        g_ptr_array_add(notices, g_strdup("A site without cgroups may enforce the summed figure. "
                                          "There, ask for more than that."));
    return notices;
}

static void print_requests(const terminal *screen, const run_view *view)
{
    if (view->requests->len == 0)
        return;
    fputc('\n', screen->out);
    if (view->has_peers)
        terminal_say(screen, TONE_PLAIN, "", "Ask for the largest of all ranks' figures:");
    else if (view->cores > 1)
        terminal_say(screen, TONE_PLAIN, "",
                     "With %s, ask for:", label_plural(view->cores, "core").text);
    else
        terminal_say(screen, TONE_PLAIN, "", "Ask for:");
    g_autoptr(GString) title = g_string_new(NULL);
    for (guint i = 0; i < view->requests->len; i++) {
        const run_request *each = &g_array_index(view->requests, run_request, i);
        g_string_printf(title, "%s%s%s", each->scheduler, *each->remark ? ", " : "", each->remark);
        fprintf(screen->out, "  %-*s  ", view->requests->len > 1 ? TITLE_WIDTH : 0, title->str);
        terminal_say(screen, TONE_GOOD, "", "%s %s", each->prefix, each->directive);
    }
}

static void print_report(const terminal *screen, const run_view *view)
{
    print_heading(screen, view);
    print_sizes(screen, view->result);
    print_processes(screen, view->result);
    g_autoptr(GPtrArray) notices = notices_of(view);
    if (notices->len > 0)
        fputc('\n', screen->out);
    for (guint i = 0; i < notices->len; i++)
        terminal_say(screen, TONE_WARNING, "", "%s", (const char *)notices->pdata[i]);
    print_requests(screen, view);
}

void run_view_print(const terminal *screen, const run_view *view)
{
    char *text = NULL;
    size_t length = 0;
    terminal draft = *screen;
    if (!(draft.out = open_memstream(&text, &length)))
        return;
    print_report(&draft, view);
    fclose(draft.out);

    g_autoptr(GString) whole = g_string_new(view->rank == UNKNOWN ? text : NULL);
    g_autofree char *host = text_printable(view->host);
    span line;
    for (span rest = {text, length}; view->rank != UNKNOWN && span_next(&rest, '\n', &line);)
        if (line.length > 0)
            g_string_append_printf(whole, "[%s rank %" G_GINT64_FORMAT "] %.*s\n", host, view->rank,
                                   (int)line.length, line.text);
    free(text);
    fputs(whole->str, screen->out);
}

static json_object *json_from_list(const column *columns, const void *records, size_t size,
                                   size_t count)
{
    json_object *list = json_object_new_array();
    for (size_t i = 0; i < count; i++)
        json_object_array_add(list, json_from_record(columns, (const char *)records + i * size));
    return list;
}

void run_view_write_json(FILE *out, const run_view *view)
{
    const measurement *result = view->result;
    json_object *document = json_from_record(measurement_columns, result);
    json_object *command = json_object_new_array();
    for (char **word = view->argv; *word; word++)
        json_object_array_add(command, **word ? json_from_text(*word) : json_object_new_string(""));
    json_object_object_add(document, "command", command);
    json_object_object_add(document, "host", json_from_text(view->host));
    json_object_object_add(document, "rank", json_from_integer(view->rank));
    json_object_object_add(document, "largest",
                           json_from_list(process_peak_columns, result->largest,
                                          sizeof(process_peak), (size_t)result->largest_count));
    json_object_object_add(document, "requests",
                           json_from_list(run_request_columns, view->requests->data,
                                          sizeof(run_request), view->requests->len));
    g_autoptr(GPtrArray) notices = notices_of(view);
    json_object_object_add(document, "notices", json_from_texts(notices));
    fprintf(out, "%s\n",
            json_object_to_json_string_ext(document, JSON_C_TO_STRING_PLAIN |
                                                         JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(document);
}

#include "render/report_view.h"

#include <math.h>

#include "model/request_label.h"
#include "render/report_words.h"
#include "util/text.h"

#define TEXT_BAR_CELLS 20

static json_object *printable_string(const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    return json_object_new_string(printable);
}

void view_set(json_object *view, const char *name, const char *text)
{
    json_object_object_add(view, name, printable_string(text));
}

void view_take(json_object *view, const char *name, char *text)
{
    view_set(view, name, text);
    g_free(text);
}

void view_set_flag(json_object *view, const char *name, gboolean flag)
{
    json_object_object_add(view, name, json_object_new_boolean(flag != FALSE));
}

json_object *view_add_list(json_object *view, const char *name)
{
    json_object *list = json_object_new_array();
    json_object_object_add(view, name, list);
    return list;
}

void view_append(json_object *list, const char *text)
{
    json_object_array_add(list, printable_string(text));
}

/* Null for an unknown fraction. Any use at all stays visible. */
static void set_bar(json_object *view, double fraction)
{
    json_object *bar = isnan(fraction) ? NULL : json_object_new_object();
    json_object_object_add(view, "bar", bar);
    if (!bar)
        return;
    int percent = (int)lround(CLAMP(fraction, 0.01, 1) * 100);
    char cells[TEXT_BAR_CELLS + 1] = {0};
    for (int i = 0; i < TEXT_BAR_CELLS; i++)
        cells[i] = i == 0 || (2 * i + 1) * 50 <= percent * TEXT_BAR_CELLS ? '#' : '.';
    json_object_object_add(bar, "filled", json_object_new_int(percent));
    json_object_object_add(bar, "empty", json_object_new_int(100 - percent));
    view_set(bar, "text", cells);
}

static json_object *view_of_usage(const usage_totals *usage)
{
    json_object *view = json_object_new_object();
    view_set(view, "jobs", label_count(usage->jobs).text);
    view_set(view, "measured_jobs", label_count(usage->measured_jobs).text);
    view_set(view, "killed_jobs", usage->killed_jobs ? label_count(usage->killed_jobs).text : "");
    view_set(view, "used", label_percent(usage_efficiency(usage)).text);
    view_set(view, "cpu_used", label_percent(usage_cpu_efficiency(usage)).text);
    view_set(view, "unused_gib_hours",
             label_amount(usage_scored(usage) > 0 ? gib_hours(usage->unused) : NAN).text);
    set_bar(view, usage_efficiency(usage));
    return view;
}

json_object *view_of_totals(const site_report *report, const user_report *user)
{
    const usage_totals *usage = user ? &user->usage : &report->usage;
    json_object *view = view_of_usage(usage);
    view_set(view, "user", user ? user->user : "");
    view_take(view, "heading", words_heading(report, user));
    view_take(view, "memory_used", words_memory_used(usage));
    view_take(view, "caveats", words_caveats(usage));
    view_set_flag(view, "memory_known", !isnan(usage_efficiency(usage)));
    view_set_flag(view, "has_cpu", !isnan(usage_cpu_efficiency(usage)));
    view_set(view, "tip", user ? user->start_text : "");
    return view;
}

json_object *view_of_user(const user_report *user)
{
    json_object *view = view_of_usage(&user->usage);
    view_set(view, "user", *user->user ? user->user : "-");
    return view;
}

/* The bar and its two figures, in the same terms as the evidence and the directive. */
static void set_peak_and_request(json_object *view, const workload_report *workload)
{
    gint64 peak = MAX(workload->need_bytes, workload->peak_bytes);
    gint64 asked = workload->newest->requested_bytes;
    view_set(view, "request", request_label(workload->newest, asked).text);
    view_set(view, "largest", request_label(workload->newest, peak).text);
    view_set_flag(view, "is_floor", workload->peak_is_floor);
    view_set_flag(view, "is_ceiling", workload->peak_is_ceiling && !workload->peak_is_floor);
    set_bar(view, peak < 0 || asked <= 0 ? NAN : (double)peak / (double)asked);
}

json_object *view_of_workload(const user_report *user, const workload_report *workload)
{
    json_object *view = view_of_usage(&workload->usage);
    view_set(view, "name", words_name(workload));
    view_set(view, "cluster", user->clusters->len > 1 ? workload->newest->cluster : "");
    view_set(view, "cores", label_count(workload->newest->cores).text);
    view_set(view, "size",
             label_printf("%s, %s", label_plural(workload->usage.jobs, "job").text,
                          label_plural(workload->newest->cores, "core").text)
                 .text);
    view_set(view, "asked", words_asked(workload).text);
    view_set(view, "peak", words_peak(workload).text);
    view_set(view, "used", words_used(workload).text);
    view_set(view, "action", words_action(workload));
    view_take(view, "finding", words_finding(workload));
    view_set(view, "directive", workload->verdict >= ADVICE_LOWER ? workload->directive : "");
    for (int verdict = 0; advice_verdict_words[verdict]; verdict++)
        view_set_flag(view, advice_verdict_words[verdict], (int)workload->verdict == verdict);
    set_peak_and_request(view, workload);

    g_auto(GStrv) lines = g_strsplit(workload->snippet, "\n", -1);
    json_object *snippet = view_add_list(view, "snippet");
    for (char **line = lines; *line; line++)
        view_append(snippet, *line);
    view_set_flag(view, "has_snippet", *lines != NULL);
    return view;
}

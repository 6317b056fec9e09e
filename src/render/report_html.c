#include "render/report_html.h"

#include "render/report_view.h"
#include "render/template.h"
#include "util/label.h"

/* The table below them lists every workload. */
#define MOST_CARDS 12

static void add_workloads(json_object *page, const user_report *user)
{
    json_object *cards = view_add_list(page, "workloads");
    json_object *rows = view_add_list(page, "all_workloads");
    for (guint i = 0; i < user->workloads->len; i++) {
        const workload_report *workload = user->workloads->pdata[i];
        json_object *view = view_of_workload(user, workload);
        json_object_array_add(rows, view);
        if (workload->verdict >= ADVICE_LOWER && json_object_array_length(cards) < MOST_CARDS)
            json_object_array_add(cards, json_object_get(view));
    }
}

static void add_users(json_object *page, const site_report *report)
{
    json_object *rows = view_add_list(page, "users");
    for (guint i = 0; i < report->users->len; i++)
        json_object_array_add(rows, view_of_user(report->users->pdata[i]));
}

static void add_notes(json_object *page, const read_log *log)
{
    json_object *notes = view_add_list(page, "notes");
    for (guint i = 0; i < log->assumptions->len; i++)
        view_append(notes, log->assumptions->pdata[i]);
    view_set(page, "skipped", log->skipped > 0 ? label_plural(log->skipped, "record").text : "");
}

gboolean report_render_html(FILE *out, const site_report *report, gboolean one_user,
                            const read_log *log, const site_config *config, GError **error)
{
    const user_report *user = one_user && report->users->len > 0 ? report->users->pdata[0] : NULL;
    g_autoptr(json_object) page = view_of_totals(report, user);
    view_set_flag(page, "of_user", user != NULL);
    view_set_flag(page, "of_site", !user && report->users->len > 0);
    view_take(page, "title",
              user ? g_strdup_printf("Memory use of %s", user->user) : g_strdup("Memory use"));
    if (user)
        add_workloads(page, user);
    else
        add_users(page, report);
    add_notes(page, log);
    return template_print(out, config, "report.html", page, error);
}

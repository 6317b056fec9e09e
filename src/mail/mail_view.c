#include "mail/mail_view.h"

#include <math.h>

#include "model/request_label.h"
#include "render/report_words.h"
#include "util/text.h"
#include "util/timestamp.h"

#define SUBJECT_NAME_WIDTH 40
#define MOST_JOB_IDS 3
#define MOST_LISTED 10

/* Appends " option value", quoted for a shell where it has to be. */
static void append_option(GString *line, const char *option, const char *value)
{
    if (!value)
        return;
    g_string_append_printf(line, " %s ", option);
    g_autofree char *printable = text_printable(value);
    g_autofree char *quoted = g_shell_quote(value);
    size_t plain = strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-@/+:");
    if (strcmp(printable, value) == 0) {
        g_string_append(line, plain > 0 && !value[plain] ? value : quoted);
        return;
    }
    g_string_append(line, "$'");
    for (; *value; value++)
        g_string_append_printf(line, g_ascii_isalnum(*value) ? "%c" : "\\%03o", (guchar)*value);
    g_string_append_c(line, '\'');
}

static void append_file(GString *line, const char *option, const char *path)
{
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *whole =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
    append_option(line, option, whole);
}

mail_commands mail_commands_new(const site_config *config, const job_query *window, char **inputs)
{
    GString *program = g_string_new(config->mail.command ? config->mail.command : "memreport");
    if (!config->mail.command && g_strcmp0(config->path, CONFIG_DEFAULT_PATH) != 0)
        append_file(program, "--config", config->path);
    GString *selection = g_string_new(NULL);
    append_option(selection, "--account", window->account);
    append_option(selection, "--partition", window->partition);
    append_option(selection, "--cluster", window->cluster);
    for (; inputs && *inputs; inputs++)
        append_file(selection, "--input", *inputs);
    if (selection->len > 0 && config->sge.complexes)
        append_file(selection, "--sge-complexes", config->sge.complexes);
    return (mail_commands){g_string_free(program, FALSE), g_string_free(selection, FALSE)};
}

void mail_commands_clear(mail_commands *commands)
{
    g_free(commands->program);
    g_free(commands->selection);
}

static char *report_command_for(const user_plan *plan, const mail_commands *commands)
{
    GString *line = g_string_new(commands->program);
    gint64 length_s = plan->report->until - plan->report->since;
    append_option(line, "--user", plan->user);
    if (length_s % DAY_S == 0)
        g_string_append_printf(line, " --days %" G_GINT64_FORMAT, length_s / DAY_S);
    else
        append_option(line, "--since", timestamp_label_iso(plan->report->since).text);
    append_option(line, "--until", timestamp_label_iso(plan->report->until).text);
    if (plan->points->len > MOST_LISTED)
        append_option(line, "--top", "0");
    return g_string_free(g_string_append(line, commands->selection), FALSE);
}

static label request_before(const mail_point *point)
{
    return request_label(point->workload->newest, point->earlier.requested_bytes);
}

static char *describe_change(const mail_point *point)
{
    const job_record *newest = point->workload->newest;
    if (point->earlier.requested_bytes <= 0 || newest->requested_bytes <= 0)
        return NULL;
    label date = timestamp_label_date(point->earlier.night);
    if (point->earlier.requested_bytes == newest->requested_bytes)
        return g_strdup_printf("The request is the same as on %s.", date.text);
    return g_strdup_printf("Since %s the request has gone from %s to %s.", date.text,
                           request_before(point).text,
                           request_label(newest, newest->requested_bytes).text);
}

/* "jobs 1041, 1040, 1038 and 2 more, the last on 30 Dec 2026" */
static char *describe_kills(const GPtrArray *kills)
{
    if (kills->len == 0)
        return NULL;
    GString *text = g_string_new(kills->len == 1 ? "job" : "jobs");
    for (guint i = 0; i < MIN(kills->len, MOST_JOB_IDS); i++)
        g_string_append_printf(text, "%s %s",
                               i == 0                ? ""
                               : i + 1 == kills->len ? " and"
                                                     : ",",
                               ((const kill_record *)kills->pdata[i])->job_id);
    if (kills->len > MOST_JOB_IDS)
        g_string_append_printf(text, " and %s more", label_count(kills->len - MOST_JOB_IDS).text);
    g_string_append_printf(text, "%s on %s", kills->len == 1 ? "" : ", the last",
                           timestamp_label_date(((const kill_record *)kills->pdata[0])->end).text);
    return g_string_free(text, FALSE);
}

static json_object *view_of_point(const user_plan *plan, const mail_point *point)
{
    json_object *view = view_of_workload(plan->figures, point->workload);
    view_take(view, "short_name", text_fit(words_name(point->workload), SUBJECT_NAME_WIDTH));
    view_take(view, "kills", describe_kills(point->kills));
    view_take(view, "change", describe_change(point));
    view_set(view, "request_before",
             point->earlier.requested_bytes > 0 ? request_before(point).text : "");
    view_set_flag(view, "was_killed",
                  point->earlier.times > 0 && point->earlier.kind == POINT_KILL);
    return view;
}

static void add_points(json_object *view, const user_plan *plan)
{
    static const char *const leads[] = {"lead_kill", "lead_waste", "lead_fix"};
    json_object *cards = view_add_list(view, "workloads");
    json_object *kills = view_add_list(view, "other_kills");
    json_object *fixes = view_add_list(view, "fixes");
    json_object *lead = NULL;
    point_kind lead_kind = POINT_REPORT;
    gint64 unlisted = 0;
    for (guint i = 0; i < plan->points->len; i++) {
        const mail_point *point = plan->points->pdata[i];
        json_object *list = i < plan->cards ? cards : point->kind == POINT_KILL ? kills : fixes;
        if (json_object_array_length(list) == MOST_LISTED) {
            unlisted += list == kills;
            continue;
        }
        json_object *item = view_of_point(plan, point);
        json_object_array_add(list, item);
        if (point->kind < lead_kind && (point->kind != POINT_WASTE || plan->waste > 0)) {
            lead = item;
            lead_kind = point->kind;
        }
    }
    view_set(view, "unlisted_kills",
             unlisted > 0 ? label_plural(unlisted, "more workload").text : "");
    view_set_flag(view, "lead_report", !lead);
    /* A tip on asking for less is out of place beside a kill or thanks. */
    if (lead_kind == POINT_KILL || lead_kind == POINT_FIXED)
        view_set(view, "tip", "");
    if (lead)
        json_object_object_add(view, leads[lead_kind], json_object_get(lead));
}

static char *describe_trend(const user_plan *plan)
{
    if (plan->last.night == 0 || isnan(plan->last.efficiency) ||
        isnan(usage_efficiency(&plan->figures->usage)))
        return NULL;
    return g_strdup_printf("On %s it was %s.", timestamp_label_date(plan->last.night).text,
                           label_percent(plan->last.efficiency).text);
}

json_object *view_of_plan(const user_plan *plan, const mail_commands *commands)
{
    json_object *view = view_of_totals(plan->report, plan->figures);
    add_points(view, plan);
    view_take(view, "trend", describe_trend(plan));
    view_set(view, "program", commands->program);
    view_take(view, "command", report_command_for(plan, commands));
    return view;
}

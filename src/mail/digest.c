#include "mail/digest.h"

#include <string.h>

#include "util/timestamp.h"

#define TOP_USERS 10
#define MOST_NAMES 40

static const char *const fate_lists[] = {
    [FATE_UNKNOWN] = "unknown", [FATE_SENT] = "sent", [FATE_REFUSED] = "refused"};

static size_t count_of(json_object *view, const char *list)
{
    return json_object_array_length(json_object_object_get(view, list));
}

/* Templates cannot count, so each list comes with "NAME_count", empty for none. */
static void set_count(json_object *view, const char *list)
{
    size_t count = count_of(view, list);
    view_set(view, label_printf("%s_count", list).text,
             count > 0 ? label_count((gint64)count).text : "");
}

static void add_sentences(json_object *view, const char *name, const GPtrArray *sentences)
{
    json_object *list = view_add_list(view, name);
    for (guint i = 0; i < sentences->len; i++)
        view_append(list, sentences->pdata[i]);
    set_count(view, name);
}

static void add_message(const ledger_message *message, void *view)
{
    json_object *row = json_object_new_object();
    view_set(row, "user", message->user);
    view_set(row, "address", message->address);
    view_set(row, "date", timestamp_label_date(message->night).text);
    view_set(row, "subject", message->subject);
    view_set(row, "detail", message->detail);
    json_object_array_add(json_object_object_get(view, fate_lists[message->fate]), row);
}

static int most_kills_first(gconstpointer first, gconstpointer second)
{
    return COMPARE((*(user_report *const *)second)->usage.killed_jobs,
                   (*(user_report *const *)first)->usage.killed_jobs);
}

static void add_rankings(json_object *view, const site_report *report)
{
    json_object *waste = view_add_list(view, "top_waste");
    json_object *kills = view_add_list(view, "top_kills");
    g_autoptr(GPtrArray) killed = g_ptr_array_new();
    for (guint i = 0; i < report->users->len; i++) {
        user_report *user = report->users->pdata[i];
        if (i < TOP_USERS && user->usage.unused > 0)
            json_object_array_add(waste, view_of_user(user));
        if (user->usage.killed_jobs > 0)
            g_ptr_array_add(killed, user);
    }
    g_ptr_array_sort(killed, most_kills_first);
    for (guint i = 0; i < MIN(killed->len, TOP_USERS); i++)
        json_object_array_add(kills, view_of_user(killed->pdata[i]));
    set_count(view, "top_waste");
}

/* Sets name to the count of the users with that outcome and the first few of them. */
static void add_skipped(json_object *view, const char *name, const GPtrArray *plans,
                        plan_outcome outcome, guint most_names)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < plans->len; i++) {
        const user_plan *plan = plans->pdata[i];
        if (plan->outcome == outcome && count++ < most_names)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", plan->user);
    }
    if (count == 0)
        return;
    if (count > most_names)
        g_string_append_printf(names, " and %s more", label_count(count - most_names).text);
    json_object *group = json_object_new_object();
    view_set(group, "count", label_count(count).text);
    view_set(group, "names", names->str);
    json_object_object_add(view, name, group);
}

json_object *view_of_digest(const digest_facts *facts)
{
    json_object *view = json_object_new_object();
    if (facts->report) {
        json_object *totals = view_of_totals(facts->report, NULL);
        add_rankings(totals, facts->report);
        json_object_object_add(view, "totals", totals);
    }
    add_sentences(view, "failures", facts->failures);
    add_sentences(view, "warnings", facts->warnings);
    for (size_t fate = 0; fate < G_N_ELEMENTS(fate_lists); fate++)
        view_add_list(view, fate_lists[fate]);
    ledger_list_unreported(facts->book, add_message, view);
    for (size_t fate = 0; fate < G_N_ELEMENTS(fate_lists); fate++)
        set_count(view, fate_lists[fate]);

    add_skipped(view, "no_address", facts->plans, OUTCOME_NO_ADDRESS, G_MAXUINT);
    add_skipped(view, "deferred", facts->plans, OUTCOME_DEFERRED, MOST_NAMES);
    add_skipped(view, "excluded", facts->plans, OUTCOME_EXCLUDED, MOST_NAMES);
    add_skipped(view, "opted_out", facts->plans, OUTCOME_OPTED_OUT, MOST_NAMES);
    add_skipped(view, "in_gap", facts->plans, OUTCOME_IN_GAP, MOST_NAMES);
    add_skipped(view, "has_heard", facts->plans, OUTCOME_HAS_HEARD, MOST_NAMES);
    add_skipped(view, "no_news", facts->plans, OUTCOME_NO_NEWS, MOST_NAMES);
    return view;
}

gboolean digest_has_news(json_object *view)
{
    size_t count = count_of(view, "failures");
    for (size_t fate = 0; fate < G_N_ELEMENTS(fate_lists); fate++)
        count += count_of(view, fate_lists[fate]);
    return count > 0;
}

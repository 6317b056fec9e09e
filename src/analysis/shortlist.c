#include "analysis/shortlist.h"

#include "util/label.h"

typedef struct {
    byte_seconds weight;
    workload_report *workload;
} entry;

static int best_first(gconstpointer first, gconstpointer second)
{
    const entry *a = first;
    const entry *b = second;
    int order = COMPARE(b->weight, a->weight);
    return order ? order : workload_report_compare(a->workload, b->workload);
}

static void count_other(shortlist *list, const workload_report *workload)
{
    list->others++;
    usage_merge(&list->other_usage, &workload->usage);
}

gboolean shortlist_admits(shortlist *list, guint room, const workload_report *workload,
                          byte_seconds weight)
{
    entry offer = {weight, (workload_report *)workload};
    if (!list->is_full || best_first(&offer, &g_array_index(list->entries, entry, room - 1)) < 0)
        return TRUE;
    count_other(list, workload);
    return FALSE;
}

static void trim(shortlist *list, guint room)
{
    g_array_sort(list->entries, best_first);
    for (guint i = room; i < list->entries->len; i++) {
        workload_report *workload = g_array_index(list->entries, entry, i).workload;
        count_other(list, workload);
        workload_report_free(workload);
    }
    g_array_set_size(list->entries, room);
    list->is_full = TRUE;
}

void shortlist_add(shortlist *list, guint room, workload_report *workload, byte_seconds weight)
{
    if (!list->entries)
        list->entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_array_append_vals(list->entries, &(entry){weight, workload}, 1);
    if (list->entries->len > room + room / 4)
        trim(list, room);
}

static workload_report *report_others(const shortlist *list, const char *user)
{
    job_record nothing = job_unknown;
    nothing.user = user;
    nothing.workload = OTHER_WORKLOADS;
    job_record *newest = job_copy(&nothing);
    workload_report *report = g_new(workload_report, 1);
    *report = (workload_report){
        .name = newest->workload,
        .newest = newest,
        .is_others = TRUE,
        .usage = list->other_usage,
        .evidence_runs = UNKNOWN,
        .peak_bytes = UNKNOWN,
        .need_bytes = UNKNOWN,
        .last_kill = UNKNOWN,
        .first_start = UNKNOWN,
        .advised_bytes = UNKNOWN,
        .directive = g_strdup(""),
        .snippet = g_strdup(""),
        .reason = g_strdup_printf("stands for %s with less to gain and no memory kill; "
                                  "memreport export --by workload lists them all",
                                  label_plural(list->others, "workload").text),
    };
    return report;
}

void shortlist_finish(shortlist *list, guint room, user_report *user)
{
    if (!list->entries)
        return;
    if (list->entries->len > room)
        trim(list, room);
    for (guint i = 0; i < list->entries->len; i++)
        g_ptr_array_add(user->workloads, g_array_index(list->entries, entry, i).workload);
    g_array_set_size(list->entries, 0);
    if (list->others > 0)
        g_ptr_array_add(user->workloads, report_others(list, user->user));
}

void shortlist_clear(shortlist *list)
{
    for (guint i = 0; list->entries && i < list->entries->len; i++)
        workload_report_free(g_array_index(list->entries, entry, i).workload);
    g_clear_pointer(&list->entries, g_array_unref);
}

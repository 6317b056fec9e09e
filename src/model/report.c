#include "model/report.h"

#include <string.h>

const char *const advice_verdict_words[] = {"none", "keep", "lower", "raise", NULL};

void workload_report_free(workload_report *workload)
{
    if (!workload)
        return;
    job_free((job_record *)workload->newest);
    g_free((char *)workload->directive);
    g_free((char *)workload->snippet);
    g_free((char *)workload->reason);
    g_free(workload);
}

byte_seconds workload_saving(const workload_report *workload, const usage_totals *usage,
                             gint64 seconds)
{
    if (workload->verdict != ADVICE_LOWER)
        return 0;
    byte_seconds held =
        MIN((byte_seconds)workload->newest->requested_bytes * seconds, usage->requested);
    return MAX(held - (byte_seconds)workload->advised_bytes * seconds, 0);
}

static void clear_start(gpointer start)
{
    g_free((char *)((start_advice *)start)->cluster);
}

user_report *user_report_new(const char *user)
{
    user_report *report = g_new0(user_report, 1);
    report->user = g_strdup(user);
    report->clusters = g_ptr_array_new_with_free_func(g_free);
    report->workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_report_free);
    report->starts = g_array_new(FALSE, FALSE, sizeof(start_advice));
    g_array_set_clear_func(report->starts, clear_start);
    return report;
}

static void free_user(gpointer data)
{
    user_report *report = data;
    g_free((char *)report->user);
    g_ptr_array_unref(report->clusters);
    g_ptr_array_unref(report->workloads);
    g_array_unref(report->starts);
    g_free((char *)report->start_text);
    g_free(report);
}

site_report *site_report_new(void)
{
    site_report *report = g_new0(site_report, 1);
    report->clusters = g_ptr_array_new_with_free_func(g_free);
    report->users = g_ptr_array_new_with_free_func(free_user);
    return report;
}

void site_report_free(site_report *report)
{
    if (!report)
        return;
    g_ptr_array_unref(report->clusters);
    g_ptr_array_unref(report->users);
    g_free(report);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_starts(gconstpointer first, gconstpointer second)
{
    const start_advice *a = first;
    const start_advice *b = second;
    int order = strcmp(a->cluster, b->cluster);
    return order ? order : COMPARE(a->requested_bytes, b->requested_bytes);
}

int workload_report_compare(const workload_report *a, const workload_report *b)
{
    int order = COMPARE(a->is_others, b->is_others);
    order = order ? order : COMPARE(b->verdict == ADVICE_RAISE, a->verdict == ADVICE_RAISE);
    order = order ? order : COMPARE(b->saving, a->saving);
    order = order ? order : COMPARE(b->usage.requested, a->usage.requested);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : COMPARE(a->newest->cores, b->newest->cores);
    return order ? order : strcmp(a->newest->cluster, b->newest->cluster);
}

static int compare_workloads(gconstpointer a, gconstpointer b)
{
    return workload_report_compare(*(workload_report *const *)a, *(workload_report *const *)b);
}

static int compare_users(gconstpointer first, gconstpointer second)
{
    const user_report *a = *(const user_report *const *)first;
    const user_report *b = *(const user_report *const *)second;
    int order = COMPARE(b->usage.unused, a->usage.unused);
    return order ? order : strcmp(a->user, b->user);
}

void site_report_sort(site_report *report)
{
    g_ptr_array_sort(report->clusters, compare_names);
    g_ptr_array_sort(report->users, compare_users);
    for (guint i = 0; i < report->users->len; i++) {
        user_report *user = report->users->pdata[i];
        g_ptr_array_sort(user->clusters, compare_names);
        g_ptr_array_sort(user->workloads, compare_workloads);
        g_array_sort(user->starts, compare_starts);
    }
}

#include "model/capacity.h"

const char *const capacity_table_words[] = {
    "summary",  "nodes", "large_nodes", "percentiles", "curves",   "load",      "timeline", "tiers",
    "defaults", "waits", "partitions",  "months",      "accounts", "workloads", NULL};

static const guint row_sizes[CAPACITY_TABLES] = {
    [TABLE_SUMMARY] = sizeof(capacity_summary),  [TABLE_NODES] = sizeof(capacity_what_if),
    [TABLE_LARGE] = sizeof(capacity_large),      [TABLE_PERCENTILES] = sizeof(capacity_spread),
    [TABLE_CURVES] = sizeof(capacity_point),     [TABLE_LOAD] = sizeof(capacity_level),
    [TABLE_TIMELINE] = sizeof(capacity_step),    [TABLE_TIERS] = sizeof(capacity_tier),
    [TABLE_DEFAULTS] = sizeof(capacity_default), [TABLE_WAITS] = sizeof(capacity_wait),
    [TABLE_PARTITIONS] = sizeof(capacity_group), [TABLE_MONTHS] = sizeof(capacity_group),
    [TABLE_ACCOUNTS] = sizeof(capacity_group),   [TABLE_WORKLOADS] = sizeof(capacity_group),
};

capacity_report *capacity_report_new(void)
{
    capacity_report *report = g_new0(capacity_report, 1);
    for (int table = 0; table < CAPACITY_TABLES; table++)
        report->tables[table] = g_array_new(FALSE, TRUE, row_sizes[table]);
    g_array_set_size(report->tables[TABLE_SUMMARY], 1);
    report->strings = g_string_chunk_new(4096);
    return report;
}

void capacity_report_free(capacity_report *report)
{
    if (!report)
        return;
    for (int table = 0; table < CAPACITY_TABLES; table++)
        g_array_unref(report->tables[table]);
    g_string_chunk_free(report->strings);
    g_free(report);
}

void *capacity_row(const capacity_report *report, capacity_table table, guint index)
{
    return report->tables[table]->data + (size_t)index * row_sizes[table];
}

void capacity_append(capacity_report *report, capacity_table table, const void *row)
{
    g_array_append_vals(report->tables[table], row, 1);
}

double capacity_efficiency(const usage_totals *usage, memory_kind kind)
{
    return fraction_of((double)usage->used[kind], (double)usage->scored[kind]);
}

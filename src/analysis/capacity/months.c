#include "analysis/capacity/months.h"

#include <string.h>

#include "analysis/period.h"

struct month_totals {
    calendar *dates;
    GHashTable *totals; /* usage_totals by period */
    const period *last; /* jobs arrive roughly in the order in which they ended */
    usage_totals *last_usage;
    const job_record *job; /* the one being added */
};

month_totals *months_new(void)
{
    month_totals *months = g_new(month_totals, 1);
    *months =
        (month_totals){calendar_new(PERIOD_MONTH), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return months;
}

void months_free(month_totals *months)
{
    if (!months)
        return;
    g_hash_table_unref(months->totals);
    calendar_free(months->dates);
    g_free(months);
}

static void add_part(const period *part, gint64 seconds, gboolean is_last, void *data)
{
    month_totals *months = data;
    if (part != months->last)
        months->last_usage = g_hash_table_lookup(months->totals, part);
    if (!months->last_usage) {
        months->last_usage = g_new0(usage_totals, 1);
        g_hash_table_insert(months->totals, (gpointer)part, months->last_usage);
    }
    months->last = part;
    usage_add_time(months->last_usage, months->job, seconds);
    if (is_last)
        usage_count(months->last_usage, months->job);
}

void months_add(month_totals *months, const job_record *job)
{
    months->job = job;
    period_split(months->dates, job, add_part, months);
}

static int oldest_first(gconstpointer first, gconstpointer second)
{
    return strcmp(((const capacity_group *)first)->name, ((const capacity_group *)second)->name);
}

void months_report(const month_totals *months, capacity_report *report)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, months->totals);
    for (gpointer part, usage; g_hash_table_iter_next(&each, &part, &usage);) {
        capacity_group row = {.name = capacity_text(report, ((const period *)part)->month),
                              .usage = *(const usage_totals *)usage};
        capacity_append(report, TABLE_MONTHS, &row);
    }
    g_array_sort(report->tables[TABLE_MONTHS], oldest_first);
}

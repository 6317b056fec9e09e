#include "analysis/period.h"

#include "util/timestamp.h"

/* A longer run is a wrong time, such as a start of 0, and would fill thousands of periods. */
#define LONGEST_RUN_S (3653 * DAY_S)

struct calendar {
    period_unit unit;
    GTree *periods;
    const period *last_found; /* sources run roughly in time order */
};

static int compare_periods(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    gint64 gap = ((const period *)a)->start - ((const period *)b)->start;
    return (gap > 0) - (gap < 0);
}

calendar *calendar_new(period_unit unit)
{
    calendar *dates = g_new(calendar, 1);
    *dates = (calendar){unit, g_tree_new_full(compare_periods, NULL, g_free, NULL)};
    return dates;
}

void calendar_free(calendar *dates)
{
    if (dates)
        g_tree_unref(dates->periods);
    g_free(dates);
}

static gboolean is_same_period(period_unit unit, civil_time one, gint64 instant)
{
    if (instant < 0 || instant > TIME_LIMIT_S)
        return FALSE;
    civil_time other = timestamp_to_civil(instant, ZONE_LOCAL);
    return one.year == other.year && one.month == other.month &&
           (unit == PERIOD_MONTH || one.day == other.day);
}

/* The period's last second on the way from inside to outside. Asking for midnight would not do:
 * some zones skip it, or have it twice, when their clocks change. */
static gint64 find_edge(period_unit unit, gint64 inside, gint64 outside)
{
    civil_time date = timestamp_to_civil(inside, ZONE_LOCAL);
    while (ABS(outside - inside) > 1) {
        gint64 middle = inside + (outside - inside) / 2;
        *(is_same_period(unit, date, middle) ? &inside : &outside) = middle;
    }
    return inside;
}

static period *period_new(period_unit unit, gint64 instant)
{
    gint64 reach = (unit == PERIOD_DAY ? 3 : 33) * DAY_S;
    period *found = g_new0(period, 1);
    found->start = find_edge(unit, instant, instant - reach);
    found->end = find_edge(unit, instant, instant + reach) + 1;
    civil_time date = timestamp_to_civil(instant, ZONE_LOCAL);
    label name = label_printf("%04d-%02d-%02d", date.year, date.month, date.day);
    g_strlcpy(found->month, name.text, sizeof found->month);
    if (unit == PERIOD_DAY)
        g_strlcpy(found->day, name.text, sizeof found->day);
    return found;
}

static int locate(gconstpointer node, gconstpointer wanted)
{
    const period *each = node;
    gint64 instant = *(const gint64 *)wanted;
    return (instant >= each->end) - (instant < each->start);
}

const period *calendar_find(calendar *dates, gint64 instant)
{
    if (dates->last_found && locate(dates->last_found, &instant) == 0)
        return dates->last_found;
    period *found = g_tree_search(dates->periods, locate, &instant);
    if (!found) {
        found = period_new(dates->unit, instant);
        g_tree_insert(dates->periods, found, found);
    }
    dates->last_found = found;
    return found;
}

void period_split(calendar *dates, const job_record *job, period_sink sink, void *data)
{
    static const period undated = {UNKNOWN, UNKNOWN};
    gint64 elapsed_s = MAX(job->elapsed_s, 0);
    if (job->start == UNKNOWN && job->end == UNKNOWN) {
        sink(&undated, elapsed_s, TRUE, data);
        return;
    }
    gint64 end = job->end != UNKNOWN ? job->end : MIN(job->start + elapsed_s, TIME_LIMIT_S);
    gint64 start = job->start != UNKNOWN ? MIN(job->start, end) : MAX(end - elapsed_s, 0);
    if (start == end || end - start > LONGEST_RUN_S) {
        sink(calendar_find(dates, end), elapsed_s, TRUE, data);
        return;
    }

    gint64 given_s = 0;
    const period *part = calendar_find(dates, start);
    for (; part->end <= end; part = calendar_find(dates, part->end)) {
        gint64 due_s = (gint64)((byte_seconds)elapsed_s * (part->end - start) / (end - start));
        if (due_s > given_s)
            sink(part, due_s - given_s, FALSE, data);
        given_s = due_s;
    }
    sink(part, elapsed_s - given_s, TRUE, data);
}

/* Where a chart's ticks go. */
#include "render/chart.h"

#include <math.h>

#include "util/size.h"
#include "util/timestamp.h"

#define MOST_NUMBER_TICKS 5
#define MOST_TIME_TICKS 8

static void add_tick(chart_axis *axis, double at, label text)
{
    if (axis->count < CHART_TICK_LIMIT)
        axis->ticks[axis->count++] = (chart_tick){at, text};
}

chart_axis chart_axis_from_zero(label title, double most)
{
    most = most > 0 ? most : 1;
    double power = pow(10, floor(log10(most / MOST_NUMBER_TICKS)));
    double least = most / MOST_NUMBER_TICKS / power;
    double step = power * (least > 5 ? 10 : least > 2 ? 5 : least > 1 ? 2 : 1);
    int steps = (int)ceil(most / step);
    chart_axis axis = {title, 0, step * steps};
    for (int i = 0; i <= steps; i++)
        add_tick(&axis, step * i,
                 step >= 1 && axis.high < 1e6 ? label_count(llround(step * i))
                                              : label_printf("%.3g", step * i));
    return axis;
}

chart_axis chart_axis_of_sizes(label title, gint64 least, gint64 most, int most_ticks)
{
    /* A margin on each side keeps a curve's first and last rise off the frame. */
    int low = MAX((int)ceil(log2((double)least)) - 1, 0);
    int high = (int)floor(log2((double)most)) + 1;
    int step = (int)divide_up(high - low, most_ticks);
    chart_axis axis = {title, low, high};
    for (int power = low; power <= high; power++)
        if (power % step == 0)
            add_tick(&axis, power, size_label((gint64)1 << power));
    return axis;
}

chart_axis chart_axis_of_durations(label title, gint64 most_s)
{
    static const struct {
        gint64 seconds;
        const char *text;
    } marks[] = {{0, "0"},        {10, "10 s"},     {MINUTE_S, "1 min"},  {10 * MINUTE_S, "10 min"},
                 {HOUR_S, "1 h"}, {DAY_S, "1 day"}, {10 * DAY_S, "10 d"}, {100 * DAY_S, "100 d"}};
    chart_axis axis = {title};
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && (i < 2 || marks[i - 1].seconds < most_s); i++)
        add_tick(&axis, log1p((double)marks[i].seconds), label_printf("%s", marks[i].text));
    axis.high = fmax(axis.ticks[axis.count - 1].at, log1p((double)most_s));
    return axis;
}

static gint64 midnight_of(gint64 instant)
{
    civil_time day = timestamp_to_civil(instant, ZONE_LOCAL);
    timestamp_from_civil((civil_time){day.year, day.month, day.day}, ZONE_LOCAL, &instant);
    return instant;
}

static void add_time_tick(chart_axis *axis, gint64 instant, gboolean with_time)
{
    if ((double)instant >= axis->low && (double)instant <= axis->high)
        add_tick(axis, (double)instant,
                 with_time ? timestamp_label_minute(instant) : timestamp_label_date(instant));
}

static void add_month_ticks(chart_axis *axis, gint64 since, gint64 until)
{
    civil_time first = timestamp_to_civil(since, ZONE_LOCAL);
    civil_time last = timestamp_to_civil(until, ZONE_LOCAL);
    int from = first.year * 12 + first.month - 1;
    int to = last.year * 12 + last.month - 1;
    int step = (int)divide_up(to - from, MOST_TIME_TICKS);
    for (int month = from - from % step; month <= to; month += step) {
        gint64 start = 0;
        if (timestamp_from_civil((civil_time){month / 12, month % 12 + 1, 1}, ZONE_LOCAL, &start))
            add_time_tick(axis, start, FALSE);
    }
}

chart_axis chart_axis_of_times(gint64 since, gint64 until)
{
    static const gint64 steps_s[] = {MINUTE_S,   5 * MINUTE_S, 15 * MINUTE_S, HOUR_S,
                                     3 * HOUR_S, 6 * HOUR_S,   DAY_S,         2 * DAY_S,
                                     7 * DAY_S,  14 * DAY_S,   21 * DAY_S};
    chart_axis axis = {label_printf("Local time"), (double)since, (double)until};
    size_t choice = 0;
    while (choice < G_N_ELEMENTS(steps_s) && steps_s[choice] * MOST_TIME_TICKS < until - since)
        choice++;
    if (choice == G_N_ELEMENTS(steps_s)) {
        add_month_ticks(&axis, since, until);
        return axis;
    }
    gint64 step_s = steps_s[choice];
    /* Going by noon finds the right day across a change of the clocks. */
    for (gint64 at = midnight_of(since); at <= until; at += step_s)
        add_time_tick(&axis, step_s < DAY_S ? at : midnight_of(at + DAY_S / 2), step_s < DAY_S);
    if (axis.count == 0)
        add_time_tick(&axis, since, TRUE);
    return axis;
}

chart_axis chart_axis_of_categories(label title)
{
    return (chart_axis){title, -0.5, 0.5};
}

void chart_axis_add_category(chart_axis *axis, label text)
{
    add_tick(axis, axis->count, text);
    axis->high = axis->count - 0.5;
}

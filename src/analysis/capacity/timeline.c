#include "analysis/capacity/timeline.h"

#include <math.h>
#include <string.h>

#include "model/capacity.h"
#include "util/rank.h"

/* Far above the rounding of a sum of doubles, and far below any real load. */
#define COUNT_SLACK 1e-11

time_grid time_grid_over(gint64 since, gint64 until)
{
    static const gint64 steps_s[] = {1, MINUTE_S, HOUR_S, 6 * HOUR_S};
    gint64 least_s = divide_up(until - since, TIMELINE_STEP_LIMIT);
    gint64 step_s = divide_up(least_s, DAY_S) * DAY_S;
    for (size_t i = G_N_ELEMENTS(steps_s); i-- > 0 && steps_s[i] >= least_s;)
        step_s = steps_s[i];
    gint64 origin = since - since % step_s;
    size_t steps = until > since ? (size_t)divide_up(until - origin, step_s) : 0;
    return (time_grid){since, until, step_s, origin, steps};
}

gint64 time_grid_start(const time_grid *grid, size_t step)
{
    return CLAMP(grid->origin + (gint64)step * grid->step_s, grid->since, grid->until);
}

static double step_length(const time_grid *grid, size_t step)
{
    return (double)(time_grid_start(grid, step + 1) - time_grid_start(grid, step));
}

time_stint time_grid_stint(const time_grid *grid, gint64 start, gint64 end)
{
    gint64 from = MAX(start, grid->since) - grid->origin;
    gint64 to = end - grid->origin;
    if (to <= from || end > grid->until)
        return (time_stint){0};
    return (time_stint){to - from, (size_t)(from / grid->step_s), (size_t)(to / grid->step_s),
                        from % grid->step_s, to % grid->step_s};
}

void timeline_init(timeline *lines, const time_grid *grid, size_t width)
{
    /* A run that ends with the period touches two steps past the last. */
    *lines = (timeline){*grid, width, g_new0(byte_seconds, (grid->steps + 2) * width)};
}

void timeline_clear(timeline *lines)
{
    g_clear_pointer(&lines->changes, g_free);
}

void timeline_merge(timeline *lines, const timeline *more)
{
    /* Series that nothing was added to are left untouched, and so take no memory. */
    for (size_t i = 0; i < lines->grid.steps * lines->width; i++)
        if (more->changes[i] != 0)
            lines->changes[i] += more->changes[i];
}

void timeline_merge_series(timeline *lines, size_t series, const timeline *more, size_t more_series)
{
    for (size_t step = 0; step < lines->grid.steps; step++)
        lines->changes[step * lines->width + series] +=
            more->changes[step * more->width + more_series];
}

double *timeline_means(const timeline *lines, size_t series)
{
    double *means = g_new(double, lines->grid.steps);
    byte_seconds area = 0;
    for (size_t step = 0; step < lines->grid.steps; step++) {
        area += lines->changes[step * lines->width + series];
        means[step] = (double)area / step_length(&lines->grid, step);
    }
    return means;
}

/* Real numbers that are not negative are in the same order as their bits. */
static double percentile_of(const double *values, size_t count, gint64 percent)
{
    g_autofree guint64 *bits = g_new(guint64, count);
    memcpy(bits, values, count * sizeof *values);
    guint64 chosen = rank_select(bits, count, (size_t)divide_up((gint64)count * percent, 100) - 1);
    double value = 0;
    memcpy(&value, &chosen, sizeof value);
    return value;
}

timeline_level timeline_level_of(const time_grid *grid, const double *means)
{
    size_t highest = 0;
    double area = 0;
    for (size_t step = 0; step < grid->steps; step++) {
        area += means[step] * step_length(grid, step);
        highest = means[step] > means[highest] ? step : highest;
    }
    double mean = area / (double)(grid->until - grid->since);
    double busy = percentile_of(means, grid->steps, CAPACITY_BUSY_PERCENT);
    return (timeline_level){mean, MAX(busy, mean), means[highest], time_grid_start(grid, highest)};
}

timeline_level timeline_series_level(const timeline *lines, size_t series)
{
    g_autofree double *means = timeline_means(lines, series);
    return timeline_level_of(&lines->grid, means);
}

gint64 timeline_bytes(double mean)
{
    return isnan(mean) ? UNKNOWN : llround(MIN(mean, (double)SIZE_LIMIT_BYTES));
}

gint64 timeline_count(double mean)
{
    return timeline_bytes(ceil(mean * (1 - COUNT_SLACK)));
}

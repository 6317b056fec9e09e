/* timeline.h - the exact mean of several amounts in each step of a period. */
#ifndef MEMREPORT_TIMELINE_H
#define MEMREPORT_TIMELINE_H

#include "util/units.h"

#define TIMELINE_STEP_LIMIT 20000

/* Steps start at multiples of step_s in Unix time; the first and last are cut to the period. */
typedef struct {
    gint64 since;
    gint64 until;
    gint64 step_s;
    gint64 origin; /* since, rounded down to a step */
    size_t steps;  /* 0 if the period is empty */
} time_grid;

/* With the finest of a second, a minute, an hour, six hours and whole days that fits the limit. */
time_grid time_grid_over(gint64 since, gint64 until);

gint64 time_grid_start(const time_grid *grid, size_t step);

/* The part of a run that lies in the period. */
typedef struct {
    gint64 seconds;
    size_t first;   /* the step in which it starts */
    size_t last;    /* and that in which it ends */
    gint64 first_s; /* how far into each of them */
    gint64 last_s;
} time_stint;

/* Empty for a run that ends outside the period. */
time_stint time_grid_stint(const time_grid *grid, gint64 start, gint64 end);

typedef struct {
    time_grid grid;
    size_t width;
    byte_seconds *changes; /* step by step: each series' area, less that of the step before */
} timeline;

/* Holds width series. Release it with timeline_clear. */
void timeline_init(timeline *lines, const time_grid *grid, size_t width);
void timeline_clear(timeline *lines);

/* Adds amount, which may be negative, to a series for the length of stint. */
static inline void timeline_add(timeline *lines, size_t series, const time_stint *stint,
                                gint64 amount)
{
    if (amount == 0)
        return;
    byte_seconds *first = &lines->changes[stint->first * lines->width + series];
    if (stint->first == stint->last) {
        first[0] += (byte_seconds)amount * stint->seconds;
        first[lines->width] -= (byte_seconds)amount * stint->seconds;
        return;
    }
    byte_seconds *last = &lines->changes[stint->last * lines->width + series];
    first[0] += (byte_seconds)amount * (lines->grid.step_s - stint->first_s);
    first[lines->width] += (byte_seconds)amount * stint->first_s;
    last[0] -= (byte_seconds)amount * (lines->grid.step_s - stint->last_s);
    last[lines->width] -= (byte_seconds)amount * stint->last_s;
}

/* Each adds another timeline on the same grid: all of one as wide, or one series of any. */
void timeline_merge(timeline *lines, const timeline *more);
void timeline_merge_series(timeline *lines, size_t series, const timeline *more,
                           size_t more_series);

/* A series' mean in each step, to g_free. */
double *timeline_means(const timeline *lines, size_t series);

typedef struct {
    double mean; /* over the whole period */
    double busy; /* enough in CAPACITY_BUSY_PERCENT of the steps, and at least the mean */
    double peak;
    gint64 peak_start;
} timeline_level;

/* Of one value for each step, none negative; the grid must have some. */
timeline_level timeline_level_of(const time_grid *grid, const double *means);

timeline_level timeline_series_level(const timeline *lines, size_t series);

/* A mean rounded to bytes, and a mean count rounded up; both are held within units.h's limit. */
gint64 timeline_bytes(double mean);
gint64 timeline_count(double mean);

#endif

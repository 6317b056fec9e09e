/* chart.h - line and bar charts as inline SVG. A style sheet colours them by class. */
#ifndef MEMREPORT_CHART_H
#define MEMREPORT_CHART_H

#include "util/label.h"

#define CHART_TICK_LIMIT 40

typedef struct {
    double at;
    label text;
} chart_tick;

typedef struct {
    label title; /* with the unit */
    double low;
    double high;
    int count;
    chart_tick ticks[CHART_TICK_LIMIT]; /* in rising order */
} chart_axis;

/* From 0 to a round number of at least most. */
chart_axis chart_axis_from_zero(label title, double most);

/* Over the base-2 logarithms of sizes in bytes. */
chart_axis chart_axis_of_sizes(label title, gint64 least, gint64 most, int most_ticks);

/* Over log1p of durations in seconds, from 0. */
chart_axis chart_axis_of_durations(label title, gint64 most_s);

/* Over Unix seconds, labelled in local time. */
chart_axis chart_axis_of_times(gint64 since, gint64 until);

/* Starts with no categories. They lie at 0, 1, 2 and so on; those past the limit are ignored. */
chart_axis chart_axis_of_categories(label title);
void chart_axis_add_category(chart_axis *axis, label text);

typedef struct {
    double x;
    double y; /* NAN breaks a line */
} chart_point;

typedef struct chart chart;

/* Draws the axes, leaving out any label that would touch another. description is for those who
 * cannot see the chart. */
chart *chart_new(int width, int height, const char *description, const chart_axis *x,
                 const chart_axis *y);

/* Each point's y holds until the next point's x. style is a class name. */
void chart_add_steps(chart *figure, const char *style, const chart_point *points, size_t count);

/* One of the bars that stand side by side in a category, from 0 to value; none for NAN. */
void chart_add_bar(chart *figure, const char *style, int category, int bar, int bars, double value);

/* Frees the chart, and returns its <svg> element, to g_free. */
char *chart_finish(chart *figure);

#endif

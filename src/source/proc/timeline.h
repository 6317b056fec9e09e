/* timeline.h - a size over a run of any length, in fixed memory. */
#ifndef MEMREPORT_TIMELINE_H
#define MEMREPORT_TIMELINE_H

#include "util/units.h"

#define TIMELINE_CELLS 512

/* Starts zeroed. Each cell holds the largest size in its time, and doubles that time as needed. */
typedef struct {
    gint64 cells[TIMELINE_CELLS];
    int count;
    int doublings;
    gint64 last_bytes;
} timeline;

/* The size was bytes at elapsed_s, and peak_bytes at some time since the call before. */
void timeline_add(timeline *line, double elapsed_s, gint64 bytes, gint64 peak_bytes);

/* Fills up to most points, each the peak of an equal part of the run. Returns their number. */
int timeline_points(const timeline *line, gint64 *points, int most);

/* How much the peak rose over the last 30% of the run if it rose throughout, otherwise 0. */
gint64 timeline_growth(const timeline *line);

#endif

#include "source/proc/timeline.h"

#include <math.h>

#define FIRST_CELL_S 0.01

/* Every program grows while it starts, so a shorter run says nothing. */
#define SHORTEST_GROWING_S 0.8
#define LEAST_STEP_BYTES MIB
#define LEAST_STEP_DIVISOR 500

static double cell_s(const timeline *line)
{
    return ldexp(FIRST_CELL_S, line->doublings);
}

static gint64 peak_of(const timeline *line, int first, int end)
{
    gint64 peak = 0;
    for (int i = first; i < MIN(end, line->count); i++)
        peak = MAX(peak, line->cells[i]);
    return peak;
}

void timeline_add(timeline *line, double elapsed_s, gint64 bytes, gint64 peak_bytes)
{
    for (; elapsed_s / cell_s(line) >= TIMELINE_CELLS; line->doublings++) {
        for (int i = 0; 2 * i < line->count; i++)
            line->cells[i] = peak_of(line, 2 * i, 2 * i + 2);
        line->count = (line->count + 1) / 2;
    }
    int cell = (int)(elapsed_s / cell_s(line));
    while (line->count <= cell)
        line->cells[line->count++] = line->last_bytes;
    line->cells[cell] = MAX(line->cells[cell], MAX(bytes, peak_bytes));
    line->last_bytes = bytes;
}

int timeline_points(const timeline *line, gint64 *points, int most)
{
    int count = MIN(line->count, most);
    for (int i = 0; i < count; i++)
        points[i] = peak_of(line, i * line->count / count, (i + 1) * line->count / count);
    return count;
}

gint64 timeline_growth(const timeline *line)
{
    gint64 early = peak_of(line, 0, line->count * 70 / 100);
    gint64 late = peak_of(line, 0, line->count * 85 / 100);
    gint64 last = peak_of(line, 0, line->count);
    gint64 step = MAX(LEAST_STEP_BYTES, last / LEAST_STEP_DIVISOR);
    gboolean growing = line->count * cell_s(line) >= SHORTEST_GROWING_S && late - early >= step &&
                       last - late >= step;
    return growing ? last - early : 0;
}

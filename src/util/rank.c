#include "util/rank.h"

/* Moves the values below limit to the front, without a branch, and returns their number. */
static size_t gather_below(guint64 *values, size_t count, guint64 limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        guint64 value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

guint64 rank_select(guint64 *values, size_t count, size_t rank)
{
    for (;;) {
        guint64 pivot = values[count / 2];
        size_t passed = gather_below(values, count, pivot);
        if (rank < passed) {
            count = passed;
            continue;
        }
        if (pivot == G_MAXUINT64)
            return pivot;
        passed += gather_below(values + passed, count - passed, pivot + 1);
        if (rank < passed)
            return pivot;
        values += passed;
        count -= passed;
        rank -= passed;
    }
}

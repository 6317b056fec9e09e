#include "analysis/capacity/histogram.h"

#include <math.h>

#define PAGE_BITS 7
#define PAGE_BINS ((guint64)1 << PAGE_BITS)

struct histogram_bin {
    double weight;
    gint64 largest;
};

/* Small values have a bin each; above them, every doubling has PAGE_BINS. */
static guint64 bin_index(guint64 value)
{
    guint64 below = value - (value > 0);
    guint64 shift = (guint64)(63 - __builtin_clzll(below | PAGE_BINS) - PAGE_BITS);
    return shift * PAGE_BINS + (below >> shift) + (value > 0);
}

static void fill_bin(histogram *values, gint64 value, double weight)
{
    guint64 index = bin_index((guint64)value);
    histogram_bin **page = &values->pages[index / PAGE_BINS];
    if (!*page)
        *page = g_new0(histogram_bin, PAGE_BINS);
    histogram_bin *bin = &(*page)[index % PAGE_BINS];
    bin->weight += weight;
    bin->largest = MAX(bin->largest, value);
    values->weight += weight;
}

void histogram_add(histogram *values, gint64 value, double weight)
{
    if (weight <= 0)
        return;
    fill_bin(values, value, weight);
    values->count++;
}

/* The next bin in use at or after *index, which moves past it; NULL after the last. */
static const histogram_bin *next_bin(const histogram *values, guint64 *index)
{
    while (*index < HISTOGRAM_PAGES * PAGE_BINS) {
        const histogram_bin *page = values->pages[*index / PAGE_BINS];
        const histogram_bin *bin = page ? &page[*index % PAGE_BINS] : NULL;
        *index += page ? 1 : PAGE_BINS;
        if (bin && bin->weight > 0)
            return bin;
    }
    return NULL;
}

void histogram_merge(histogram *values, const histogram *more)
{
    guint64 index = 0;
    for (const histogram_bin *bin; (bin = next_bin(more, &index));)
        fill_bin(values, bin->largest, bin->weight);
    values->count += more->count;
}

void histogram_percentiles(const histogram *values, histogram_rank ranks[101])
{
    histogram_rank rank = {UNKNOWN, NAN};
    double below = 0;
    int percent = 0;
    guint64 index = 0;
    for (const histogram_bin *bin; (bin = next_bin(values, &index));) {
        below += bin->weight;
        rank = (histogram_rank){bin->largest, below / values->weight};
        while (percent < 100 && below * 100 >= values->weight * percent)
            ranks[percent++] = rank;
    }
    while (percent <= 100)
        ranks[percent++] = rank;
}

void histogram_clear(histogram *values)
{
    for (int page = 0; page < HISTOGRAM_PAGES; page++)
        g_free(values->pages[page]);
    *values = (histogram){0};
}

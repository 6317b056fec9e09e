/* histogram.h - weighted percentiles in bounded memory, whatever the order of the values.
 *
 * A bin ends at a number of eight significant bits and remembers the largest value put in it.
 * So a percentile is a value that occurred, is never below the true one, and is less than 1/128
 * above it. It is exact if the true one has at most eight significant bits, as 4G, 3584M and
 * 4000M have, or if nothing just above it occurred. */
#ifndef MEMREPORT_HISTOGRAM_H
#define MEMREPORT_HISTOGRAM_H

#include "util/units.h"

#define HISTOGRAM_PAGES 58

typedef struct histogram_bin histogram_bin;

/* Starts zeroed. */
typedef struct {
    gint64 count;
    double weight;
    histogram_bin *pages[HISTOGRAM_PAGES];
} histogram;

/* value is not negative. weight is a whole number, so that sums are exact; 0 adds nothing. */
void histogram_add(histogram *values, gint64 value, double weight);

void histogram_merge(histogram *values, const histogram *more);

typedef struct {
    gint64 value; /* UNKNOWN if the histogram is empty */
    double share; /* of the weight, at or below value */
} histogram_rank;

/* Sets ranks[p], for p from 0 to 100, to the least value with p% of the weight at or below it. */
void histogram_percentiles(const histogram *values, histogram_rank ranks[101]);

/* Frees the bins and leaves it empty. */
void histogram_clear(histogram *values);

#endif

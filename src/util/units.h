/* units.h - the constants behind every size and duration. */
#ifndef MEMREPORT_UNITS_H
#define MEMREPORT_UNITS_H

#include <glib.h>
#include <math.h>

/* Sizes, counts and times are gint64 and never negative. This marks one that the
 * records do not give. Being below every real value, it loses every MAX(). Unknown
 * real numbers are NAN. */
#define UNKNOWN ((gint64)-1)

#define KIB ((gint64)1 << 10)
#define MIB ((gint64)1 << 20)
#define GIB ((gint64)1 << 30)
#define TIB ((gint64)1 << 40)

#define MINUTE_S ((gint64)60)
#define HOUR_S ((gint64)3600)
#define DAY_S ((gint64)86400)

/* Parsers refuse larger values, which leaves room to add and scale in 64 bits. */
#define SIZE_LIMIT_BYTES ((gint64)1 << 56)  /* 64 PiB */
#define COUNT_LIMIT ((gint64)1 << 26)       /* cores, nodes or tasks in one job */
#define TIME_LIMIT_S ((gint64)253402300799) /* the end of the year 9999 */

/* Bytes x seconds. Exact, so that totals do not depend on the order of the jobs. */
__extension__ typedef __int128 byte_seconds;

static inline double gib_hours(byte_seconds amount)
{
    return (double)amount / (double)(GIB * HOUR_S);
}

/* size x count, held at SIZE_LIMIT_BYTES; UNKNOWN if either is. */
static inline gint64 size_times(gint64 size, gint64 count)
{
    if (size < 0 || count < 0)
        return UNKNOWN;
    return (gint64)MIN((byte_seconds)size * count, SIZE_LIMIT_BYTES);
}

/* NAN if there is no whole. */
static inline double fraction_of(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

static inline gint64 divide_up(gint64 amount, gint64 divisor)
{
    return (amount + divisor - 1) / divisor;
}

#endif

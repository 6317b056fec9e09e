/* rank.h - one order statistic, without sorting. */
#ifndef MEMREPORT_RANK_H
#define MEMREPORT_RANK_H

#include <glib.h>

/* What values[rank] would be if they were sorted; rank is below count. Reorders them. */
guint64 rank_select(guint64 *values, size_t count, size_t rank);

#endif

/* footprint.h - the RAM that a family holds, with shared pages counted once.
 *
 * The exact figure needs a walk over every page, which for many GiB costs more than a command
 * should pay. So each sample gives bounds from the kernel's counters, which meet unless pages are
 * being shared or copied, and the caller asks for a walk only where they do not. */
#ifndef MEMREPORT_FOOTPRINT_H
#define MEMREPORT_FOOTPRINT_H

#include "source/proc/family.h"

/* Starts zeroed. */
typedef struct {
    gint64 low_bytes;
    gint64 high_bytes;
    gint64 summed_bytes;
    gint64 virtual_bytes;
    gint64 processes;
    gint64 bequeathed_bytes; /* shared pages last counted to processes that have gone */
} footprint;

/* Call after each family_refresh. */
void footprint_update(footprint *size, const family *all);

/* Walks the pages, after which the bounds meet. Returns FALSE and changes nothing if a process
 * let go of memory meanwhile, which would count its pages twice. */
gboolean footprint_walk(footprint *size, const family *all);

/* Whether two sizes are too close for the difference to matter. */
gboolean footprint_is_close(gint64 low_bytes, gint64 high_bytes);

#endif

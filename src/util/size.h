/* size.h - memory sizes to and from text. Every multiple here is a power of 1024. */
#ifndef MEMREPORT_SIZE_H
#define MEMREPORT_SIZE_H

#include "util/label.h"
#include "util/span.h"
#include "util/units.h"

/* Accepts a number, then optionally K, M, G, T or P, then optionally B or iB, in any letter
 * case: 512, 1.50G, 8gb, 4 GiB. A bare number counts bare_unit bytes. Refuses anything
 * above SIZE_LIMIT_BYTES. */
gboolean size_parse(span text, gint64 bare_unit, gint64 *bytes);

/* Rounded for reading: 640M, 3.1G, 16G. */
label size_label(gint64 bytes);

/* Four or more significant figures, with the unit in full: 2.003 GiB. */
label size_label_precise(gint64 bytes);

/* For a directive: rounded up to whole MiB, in G where that is exact: 3584M, 12G. */
label size_label_exact(gint64 bytes);

#endif

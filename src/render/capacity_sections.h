/* capacity_sections.h - the capacity report's tables as people read them, in text or on a page. */
#ifndef MEMREPORT_CAPACITY_SECTIONS_H
#define MEMREPORT_CAPACITY_SECTIONS_H

#include "model/capacity.h"
#include "util/label.h"

#define CAPACITY_MONTHS_SHOWN 24

typedef struct {
    capacity_table source;
    gboolean per_node; /* tells the two sections of percentiles apart */
    const char *title;
    GString *note;
    const char *const *headings; /* marked as for text_table_new */
    guint columns;
    GPtrArray *cells; /* row by row; they may hold users' bytes */
} capacity_section;

/* A new list that owns its capacity_section items, leaving out those with nothing to show. Lists
 * of partitions, accounts and workloads stop after most. */
GPtrArray *capacity_sections(const capacity_report *report, guint most);

/* "128:256G" */
label capacity_shape_label(node_shape node);

/* "all", "gpu", or with several clusters "east/gpu"; to g_free. */
char *capacity_place_name(const capacity_report *report, const capacity_place *place);

/* "1G to 2G", "over 32G" */
label capacity_wait_label(const capacity_wait *wait);

/* Whether a row is about all the work, or one of the first most of several partitions. */
gboolean capacity_place_is_shown(const capacity_report *report, const capacity_place *place,
                                 guint most);

#endif

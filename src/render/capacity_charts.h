/* capacity_charts.h - the charts of the capacity page. */
#ifndef MEMREPORT_CAPACITY_CHARTS_H
#define MEMREPORT_CAPACITY_CHARTS_H

#include <json_object.h>

#include "render/capacity_sections.h"

/* Adds to view, for templates/capacity.html, the "figures" that go with a section, and the
 * "legend" that they share. Partitions after most get no chart. */
void capacity_add_charts(json_object *view, const capacity_report *report,
                         const capacity_section *section, guint most);

#endif

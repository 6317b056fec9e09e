/* capacity_output.h - the capacity report in each format. */
#ifndef MEMREPORT_CAPACITY_OUTPUT_H
#define MEMREPORT_CAPACITY_OUTPUT_H

#include <stdio.h>

#include "config/config.h"
#include "model/capacity.h"
#include "model/query.h"
#include "model/read_log.h"
#include "render/format.h"

/* Everything is borrowed. */
typedef struct {
    const capacity_report *report;
    const job_query *query;
    const read_log *log;
    guint most; /* partitions, accounts and workloads to show to people */
} capacity_view;

void capacity_print_text(FILE *out, const capacity_view *view);

/* The conclusions, the assumptions and every table. */
void capacity_write_json(FILE *out, const capacity_view *view);

/* One table, as CSV or JSON. */
void capacity_write_table(FILE *out, output_format format, const capacity_report *report,
                          capacity_table table);

gboolean capacity_write_html(FILE *out, const capacity_view *view, const site_config *config,
                             GError **error);

#endif

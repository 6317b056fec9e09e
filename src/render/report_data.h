/* report_data.h - reports for programs. */
#ifndef MEMREPORT_REPORT_DATA_H
#define MEMREPORT_REPORT_DATA_H

#include <stdio.h>

#include "model/read_log.h"
#include "model/report.h"
#include "render/json.h"

/* A row for each workload, or else for each user. */
void report_write_csv(FILE *out, const site_report *report, gboolean workloads);

/* One document: the window, totals, users, their workloads if wanted, and the log. */
void report_write_json(FILE *out, const site_report *report, gboolean workloads,
                       const read_log *log);

/* An array with an object for each element of records, which may be NULL. */
json_object *json_from_records(const column *columns, GArray *records);

#endif

/* report_html.h - a report as one self-contained page, from templates/report.html. */
#ifndef MEMREPORT_REPORT_HTML_H
#define MEMREPORT_REPORT_HTML_H

#include <stdio.h>

#include "config/config.h"
#include "model/read_log.h"
#include "model/report.h"

/* The workloads of the report's first user, or else the table of users. Prints nothing if a
 * template is broken. Write errors are left on the stream. */
gboolean report_render_html(FILE *out, const site_report *report, gboolean one_user,
                            const read_log *log, const site_config *config, GError **error);

#endif

/* report_text.h - reports for a terminal. */
#ifndef MEMREPORT_REPORT_TEXT_H
#define MEMREPORT_REPORT_TEXT_H

#include "model/read_log.h"
#include "model/report.h"
#include "render/terminal.h"

/* One user's workloads, or the site's users; at most most_rows of them. */
void report_print_user(const terminal *screen, const site_report *report, const user_report *user,
                       guint most_rows);
void report_print_site(const terminal *screen, const site_report *report, guint most_rows);

/* The bars for memory and CPU used. */
void report_print_gauges(const terminal *screen, const usage_totals *usage);

/* The finding for one workload, and its workflow snippet. */
void report_print_finding(const terminal *screen, const workload_report *workload);

/* The rules that the read had to assume, and a warning if it skipped records. */
void report_print_log(const terminal *screen, const read_log *log);

text_tone report_tone(advice_verdict verdict);

#endif

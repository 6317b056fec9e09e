/* report_words.h - the wording that the terminal, the page and the mail share. Text may hold
 * users' bytes, and still needs escaping for its medium. */
#ifndef MEMREPORT_REPORT_WORDS_H
#define MEMREPORT_REPORT_WORDS_H

#include "model/report.h"
#include "util/label.h"

/* A workload's cells. Sizes are per core: "16G"; "3.1G", "over 4G" or "up to 2G"; "19%" or
 * "killed"; the directive, "keep" or "-". */
label words_asked(const workload_report *workload);
label words_peak(const workload_report *workload);
label words_used(const workload_report *workload);
const char *words_action(const workload_report *workload);

/* The workload's name, or a stand-in if its jobs have none. Borrowed. */
const char *words_name(const workload_report *workload);

/* The rest return text to g_free. */

/* "align_# would have fitted in all 388 runs. That would have freed 5,700 GiB-hours." */
char *words_finding(const workload_report *workload);

/* "alice on hpc-east, 26 Dec to 2 Jan 2027: 412 jobs, 409 measured". A NULL user is the site. */
char *words_heading(const site_report *report, const user_report *user);

/* "1,840 of 8,010 GiB-hours", naming virtual sizes; or why there is no such figure. */
char *words_memory_used(const usage_totals *usage);

/* Sentences on what the totals leave out or overstate; empty if there is nothing to say. */
char *words_caveats(const usage_totals *usage);

#endif

/* reason.h - put advice and its evidence into words. */
#ifndef MEMREPORT_REASON_H
#define MEMREPORT_REASON_H

#include "analysis/advice.h"

typedef struct {
    const workload_report *workload; /* all but its reason is filled in */
    const advice_request *request;
    const evidence *runs;
    const evidence *all_runs;
    advice_cause cause;
} reason_facts;

/* workload_report.reason, to g_free. */
char *reason_for_workload(const reason_facts *facts);

/* user_report.start_text, to g_free, from its list of start_advice. */
char *reason_for_starts(const GArray *starts);

#endif

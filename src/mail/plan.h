/* plan.h - who is due a message tonight, what it holds, and why the others are not. */
#ifndef MEMREPORT_PLAN_H
#define MEMREPORT_PLAN_H

#include "mail/points.h"

typedef enum {
    OUTCOME_DUE,
    OUTCOME_SENT,
    OUTCOME_FAILED,
    OUTCOME_NO_ADDRESS,
    OUTCOME_DEFERRED,
    OUTCOME_EXCLUDED,
    OUTCOME_OPTED_OUT,
    OUTCOME_IN_GAP,
    OUTCOME_HAS_HEARD,
    OUTCOME_NO_NEWS,
    OUTCOMES,
} plan_outcome;

typedef struct {
    const char *user;
    plan_outcome outcome;
    char *why; /* a phrase that explains the outcome */

    /* The rest is set for a user who was due. Everything shown is from this one report: the
     * window's, or the look-back's if the news is older. */
    const site_report *report;
    const user_report *figures;
    ledger_message last; /* its night is 0 before the first message */
    GPtrArray *points;   /* mail_point: kills, waste, then any others, each largest first */
    guint cards;         /* how many of the first are shown in full; the rest are kills or fixes */
    gint64 kills;
    byte_seconds waste;
} user_plan;

/* A user_plan for each user with a job in the window or with older news. Those due come first,
 * largest case first. The list owns them, and they borrow from the survey. */
GPtrArray *plan_night(const night_facts *facts);

void plan_settle(user_plan *plan, plan_outcome outcome, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#endif

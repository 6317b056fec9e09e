/* points.h - what is worth saying about one workload, given what its user has been told. */
#ifndef MEMREPORT_POINTS_H
#define MEMREPORT_POINTS_H

#include "mail/ledger.h"
#include "mail/survey.h"

/* What every decision of a night rests on. All is borrowed. */
typedef struct {
    const site_config *config;
    const mail_survey *survey;
    ledger *book;
    gint64 night;
    gint64 kills_since; /* earlier ones are from before the site began to mail */
} night_facts;

typedef struct {
    point_kind kind; /* POINT_REPORT if there is no news */
    const workload_report *workload;
    ledger_point earlier; /* its times are 0 if nothing was said */
    GPtrArray *kills;     /* kill_record that are news, newest first; borrowed items */
    byte_seconds waste;   /* what following the advice would have given back to others */
    gboolean withheld;    /* there is waste, but the user has heard of it */
} mail_point;

/* For a workload of the survey's look-back. namesakes lists its user's workloads of that name,
 * itself included. in_window is the same workload in the survey's window, or NULL. */
mail_point *point_new(const night_facts *facts, const GPtrArray *namesakes,
                      const workload_report *workload, const workload_report *in_window);
void point_free(mail_point *point);

/* Notes that a message made the point. */
void point_record(const mail_point *point, ledger *book, gint64 message);

/* The seconds that count as so many days between two runs. A little less, or cron's jitter and
 * a change of the clocks would turn a week into eight days. */
static inline gint64 nights_s(gint64 days)
{
    return days * DAY_S - 2 * HOUR_S;
}

#endif

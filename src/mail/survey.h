/* survey.h - what one night's read found. Every job counts towards advice, exactly as in a
 * user's own report; exclusions and harm are tallied beside it. */
#ifndef MEMREPORT_SURVEY_H
#define MEMREPORT_SURVEY_H

#include "config/config.h"
#include "mail/ledger.h"
#include "model/query.h"

typedef struct {
    char *job_id;
    gint64 end;
    gint64 requested_bytes;
} kill_record;

/* Over a workload's jobs that are not excluded. */
typedef struct {
    gint64 last_end;   /* in the window; 0 without such a job */
    byte_seconds harm; /* in the window; see harm_of_job */
    GPtrArray *kills;  /* kill_record, in the whole look-back; NULL if there is none */
} workload_tally;

typedef struct mail_survey mail_survey;

/* window must have an end. config and window's strings are borrowed. */
mail_survey *survey_new(const site_config *config, const job_query *window);

/* What to read into survey_add, a job_sink whose data is the survey. */
const job_query *survey_query(const mail_survey *survey);
gboolean survey_add(job_record *job, void *data, GError **error);

/* Call once, before the rest. Appends sentences, to g_free, on sources that look wrong.
 * Where there are too many workloads to list, the reports keep those that a message could name,
 * which book helps to tell. */
gboolean survey_finish(mail_survey *survey, ledger *book, GPtrArray *warnings, GError **error);

/* The results are borrowed. */

const site_report *survey_window(const mail_survey *survey);

/* The same advice with totals over the whole look-back, for what happened before the window. */
const site_report *survey_lookback(const mail_survey *survey);

/* That user in the window's report, or NULL. */
const user_report *survey_user(const mail_survey *survey, const char *user);

/* For a workload of either report. */
const workload_tally *survey_tally(const mail_survey *survey, const workload_report *workload);

/* What following its advice would have given back to others in the window. */
byte_seconds survey_waste(const mail_survey *survey, const workload_report *workload);

/* Accepts NULL. */
void survey_free(mail_survey *survey);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mail_survey, survey_free)

#endif

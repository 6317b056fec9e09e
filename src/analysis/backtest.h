/* backtest.h - replay a history, giving each job the advice of the moment it was submitted. */
#ifndef MEMREPORT_BACKTEST_H
#define MEMREPORT_BACKTEST_H

#include "analysis/advice.h"
#include "model/backtest.h"
#include "model/query.h"

typedef struct backtest backtest;

/* Scores the jobs that window selects. config is borrowed. */
backtest *backtest_new(const site_config *config, const job_query *window);

/* What to read: the window, and the look-back before it. Borrowed. */
const job_query *backtest_query(const backtest *history);

/* A job_sink; data is the backtest. The order of the jobs does not change the result. */
gboolean backtest_add(job_record *job, void *data, GError **error);

/* Receives each scored job in the order of submission. The job is borrowed for the call. */
typedef void (*backtest_job_sink)(const backtest_job *job, void *data);

/* May be called again, with another rule or cadence. sink may be NULL. */
backtest_result backtest_replay(backtest *history, const advice_rule *rule,
                                backtest_cadence cadence, backtest_job_sink sink, void *data);

/* Accepts NULL. */
void backtest_free(backtest *history);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(backtest, backtest_free)

#endif

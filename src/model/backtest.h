/* backtest.h - what advice would have done on a history. */
#ifndef MEMREPORT_MODEL_BACKTEST_H
#define MEMREPORT_MODEL_BACKTEST_H

#include "model/column.h"
#include "util/units.h"

/* How often advice is brought up to date. */
typedef enum {
    CADENCE_LIVE,
    CADENCE_NIGHTLY,
    CADENCE_WEEKLY,
} backtest_cadence;
extern const char *const backtest_cadence_words[];

/* Whose figure each job is submitted with. */
typedef enum {
    CONTENDER_OWN,
    CONTENDER_MAX, /* the workload's largest peak x 1.2 */
    CONTENDER_ADVICE,
    CONTENDERS,
} backtest_contender;
extern const char *const backtest_contender_words[];

typedef struct {
    backtest_contender contender;
    gint64 jobs;
    gint64 advised_jobs;
    gint64 killed_jobs;     /* their first attempt dies */
    gint64 caused_jobs;     /* although their own request sufficed */
    double waste_gib_hours; /* held and not needed, killed attempts included */
    double saved_gib_hours; /* against the users' own requests; may be negative */
    double lost_core_hours; /* of the caused jobs */
    /* Fractions, or NAN. */
    double waste;  /* of the waste of the users' own requests */
    double killed; /* of jobs */
    double caused;
    double lost;    /* of core-hours */
    double covered; /* of the memory requested, that which got advice */
} backtest_score;

/* Over a backtest_score. */
extern const column backtest_score_columns[];

typedef struct {
    backtest_cadence cadence;
    gint64 lookback_days;
    gint64 first_end; /* of the jobs scored; UNKNOWN if there are none */
    gint64 last_end;
    gint64 unscored_jobs; /* without a request, a run time or a peak to hold it against */
    backtest_score scores[CONTENDERS];
} backtest_result;

typedef struct {
    const char *job_id;
    gint64 advised_bytes; /* UNKNOWN where the job's own request stands */
    const char *cluster;
    const char *user;
    const char *workload;
    gint64 submit;
    gint64 requested_bytes;
    gint64 need_bytes;
    const char *basis; /* what the advice rests on, or empty */
} backtest_job;

/* Over a backtest_job. */
extern const column backtest_job_columns[];

#endif

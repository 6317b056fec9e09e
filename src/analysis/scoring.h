/* scoring.h - what becomes of jobs that are submitted with a given size. */
#ifndef MEMREPORT_SCORING_H
#define MEMREPORT_SCORING_H

#include "analysis/evidence.h"
#include "model/backtest.h"

/* The least request that job survives, or UNKNOWN if the job cannot be scored. */
gint64 scoring_need(const job_record *job, const run_facts *run);

/* Starts zeroed. */
typedef struct {
    gint64 jobs;
    double requested;
    double core_s;
    struct {
        gint64 advised_jobs, killed_jobs, caused_jobs;
        double waste, lost_core_s, covered;
    } tallies[CONTENDERS];
} scoreboard;

/* sizes has each contender's figure, or none above 0 to leave the request alone. */
void scoreboard_add(scoreboard *board, const run_facts *run, gint64 need_bytes, gint64 cores,
                    const double sizes[CONTENDERS]);

void scoreboard_read(const scoreboard *board, backtest_score scores[CONTENDERS]);

#endif

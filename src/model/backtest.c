#include "model/backtest.h"

const char *const backtest_cadence_words[] = {"live", "nightly", "weekly", NULL};
const char *const backtest_contender_words[] = {"own", "max*1.2", "memreport", NULL};

#define SCORE(field) offsetof(backtest_score, field)

const column backtest_score_columns[] = {
    {"rule", COLUMN_WORD, SCORE(contender), "whose figure is used", backtest_contender_words},
    {"jobs", COLUMN_INTEGER, SCORE(jobs), "jobs scored"},
    {"waste", COLUMN_REAL, SCORE(waste), "waste, over that of the users' own requests"},
    {"killed", COLUMN_REAL, SCORE(killed), "the share of jobs whose first attempt dies"},
    {"caused", COLUMN_REAL, SCORE(caused), "the share that their own request would have carried"},
    {"lost", COLUMN_REAL, SCORE(lost), "those jobs' share of all core-hours"},
    {"covered", COLUMN_REAL, SCORE(covered), "the share of requested memory that got advice"},
    {"waste_gib_hours", COLUMN_REAL, SCORE(waste_gib_hours), "memory held and not needed"},
    {"saved_gib_hours", COLUMN_REAL, SCORE(saved_gib_hours), "the fall in that waste"},
    {"advised_jobs", COLUMN_INTEGER, SCORE(advised_jobs), "jobs that got advice"},
    {"killed_jobs", COLUMN_INTEGER, SCORE(killed_jobs), "killed, as a count"},
    {"caused_jobs", COLUMN_INTEGER, SCORE(caused_jobs), "caused, as a count"},
    {"lost_core_hours", COLUMN_REAL, SCORE(lost_core_hours), "lost, in core-hours"},
    {NULL},
};

#define JOB(field) offsetof(backtest_job, field)

const column backtest_job_columns[] = {
    {"job_id", COLUMN_TEXT, JOB(job_id), "the id that users see"},
    {"advised_bytes", COLUMN_INTEGER, JOB(advised_bytes), "the advice when it was submitted"},
    {"cluster", COLUMN_TEXT, JOB(cluster), "the cluster's name"},
    {"user", COLUMN_TEXT, JOB(user), "the owner's login"},
    {"workload", COLUMN_TEXT, JOB(workload), "the name that like jobs share"},
    {"submit", COLUMN_TIME, JOB(submit), "when it was submitted"},
    {"requested_bytes", COLUMN_INTEGER, JOB(requested_bytes), "its own request"},
    {"need_bytes", COLUMN_INTEGER, JOB(need_bytes), "the least request that it survives"},
    {"basis", COLUMN_TEXT, JOB(basis), "workload, or new_job for one that has never run"},
    {NULL},
};

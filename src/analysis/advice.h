/* advice.h - the rule: what a job should ask for, given its owner's earlier runs. */
#ifndef MEMREPORT_ADVICE_H
#define MEMREPORT_ADVICE_H

#include "analysis/evidence.h"
#include "model/query.h"
#include "model/report.h"

/* The rule's constants; doc/advice.md explains each. Only bench/tune_advice.c varies them. */
typedef struct {
    double margin;        /* headroom over the largest peak, as a share of it */
    double spare_bytes;   /* and this much for shells and launchers */
    double cheap;         /* and what costs this share of the user's typical job */
    double cheap_limit;   /* but no more than this many times the peak */
    double enough_runs;   /* with fewer clean runs, a cut stops at half */
    double worthwhile;    /* a cut to more than this share of the request is not given */
    double start_share;   /* of its request, that a new workload may start at */
    double start_runs;    /* clean runs with one request that speak for a new job with it */
    double start_fit;     /* the largest share of that request that they may have used */
    double start_any_fit; /* likewise, for all the user's runs and any request */
} advice_rule;
extern const advice_rule advice_standard_rule;

/* Widens window to all that advice given at that instant rests on: the look-back before it, in
 * whichever account or partition. */
job_query advice_evidence_query(const site_config *config, const job_query *window, gint64 instant);

/* The request being judged. */
typedef struct {
    const partition_config *limits;
    gint64 requested_bytes; /* or UNKNOWN */
    gint64 units;           /* advice is a round figure for each */
    gint64 cores;
    gint64 nodes;
    workload_kind kind;
} advice_request;

advice_request advice_request_of(const site_config *config, const job_record *job,
                                 workload_kind kind);

/* The same, where the limits of the job's partition are at hand. */
static inline advice_request advice_request_under(const partition_config *limits,
                                                  const job_record *job, workload_kind kind)
{
    return (advice_request){
        .limits = limits,
        .requested_bytes = job->requested_bytes,
        .units = MAX(job->request.units, 1),
        .cores = job->cores,
        .nodes = job->nodes,
        .kind = kind,
    };
}

typedef enum {
    BECAUSE_KILLED,
    BECAUSE_OVERRAN,
    BECAUSE_NODE_TOO_SMALL,
    BECAUSE_NO_REQUEST,
    BECAUSE_KILLED_BEFORE,
    BECAUSE_CATCH_ALL,
    BECAUSE_SUSPECT,
    BECAUSE_WRONG_KIND,
    BECAUSE_UNMEASURED,
    BECAUSE_UNFINISHED,
    BECAUSE_ONLY_VIRTUAL,
    BECAUSE_UNTRIED_REQUEST,
    BECAUSE_WHOLE_NODES,
    BECAUSE_SITE_DEFAULT,
    BECAUSE_FEW_RUNS,
    BECAUSE_FITS,
} advice_cause;

typedef struct {
    advice_verdict verdict;
    advice_cause cause;
    gint64 bytes; /* for the whole job; UNKNOWN unless the verdict is lower or raise */
} advice;

/* runs are those of the request's workload, and all_runs all of its user's. */
advice advice_for_workload(const advice_rule *rule, const advice_request *request,
                           const evidence *runs, const evidence *all_runs);

/* Up to whole MiB with four significant bits: 15, 16, 18, 20 and so on. */
gint64 advice_round_size(gint64 bytes);

/* A round size that covers the runs with headroom, for a job that has no request to judge. */
gint64 advice_size(const advice_rule *rule, const advice_request *request, const evidence *runs,
                   const evidence *all_runs);

/* The same for one finished run taken alone, as the standard rule sizes it. */
gint64 advice_size_for_run(const site_config *config, const job_record *job);

/* Whether a workload that has never run may start at three quarters of its request: going by all
 * of its user's runs, and by those with exactly that request. Either is enough, but neither holds
 * after a memory kill. */
gboolean advice_start_for_any(const advice_rule *rule, const evidence *all_runs,
                              gint64 requested_bytes);
gboolean advice_start_for_same(const advice_rule *rule, const evidence *all_runs,
                               const evidence *same_request);

/* The least request that advice_start_for_any accepts, or UNKNOWN. */
gint64 advice_start_threshold(const advice_rule *rule, const evidence *all_runs);

/* Those three quarters, or UNKNOWN where the site's limits make the cut pointless. */
gint64 advice_start_size(const advice_rule *rule, const advice_request *request);

#endif

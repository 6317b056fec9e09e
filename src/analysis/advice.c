#include "analysis/advice.h"

#include <math.h>

/* The records cannot say how much a killed job needs. */
#define GROWTH_AFTER_KILL 1.5

/* A request within a hundredth of an overrun has met it; see PEAK_AT_LIMIT. */
#define OVERRUN_TOLERANCE 1.01

const advice_rule advice_standard_rule = {
    .margin = 0.1,
    .spare_bytes = 32 * MIB,
    .cheap = 0.02,
    .cheap_limit = 4,
    .enough_runs = 5,
    .worthwhile = 0.85,
    .start_share = 0.75,
    .start_runs = 10,
    .start_fit = 0.6,
    .start_any_fit = 1.0 / 3,
};

job_query advice_evidence_query(const site_config *config, const job_query *window, gint64 instant)
{
    job_query query = *window;
    gint64 lookback_start = MAX(instant - config->advice.lookback_days * DAY_S, QUERY_NO_START);
    query.since = MIN(query.since, lookback_start);
    query.account = query.partition = NULL;
    return query;
}

advice_request advice_request_of(const site_config *config, const job_record *job,
                                 workload_kind kind)
{
    return advice_request_under(config_partition(config, job->cluster, job->partition), job, kind);
}

static gint64 whole_bytes(double bytes)
{
    return (gint64)ceil(MIN(bytes, (double)SIZE_LIMIT_BYTES));
}

gint64 advice_round_size(gint64 bytes)
{
    gint64 mib = MAX(divide_up(bytes, MIB), 1);
    gint64 grain = 1;
    while (mib >= grain * 16)
        grain *= 2;
    return divide_up(mib, grain) * grain * MIB;
}

/* What each unit's share must be a multiple of. Directives are in whole MiB. */
static gint64 step_of(const advice_request *request)
{
    return divide_up(MAX(request->limits->step_bytes, 1), MIB) * MIB;
}

static gint64 at_least(gint64 bytes, const advice_request *request)
{
    gint64 step = step_of(request);
    return size_times(divide_up(divide_up(bytes, request->units), step) * step, request->units);
}

static gint64 round_up(gint64 bytes, const advice_request *request)
{
    gint64 share = advice_round_size(divide_up(bytes, request->units));
    /* A step that is coarser than the rounding takes its place. */
    return at_least(step_of(request) * 16 > share ? bytes : size_times(share, request->units),
                    request);
}

static gint64 at_most(gint64 bytes, const advice_request *request)
{
    gint64 step = step_of(request);
    return bytes / request->units / step * step * request->units;
}

static gint64 site_default(const advice_request *request)
{
    return size_times(request->limits->default_per_core_bytes, request->cores);
}

/* Headroom on a short job costs next to nothing, so it gets more. */
static double cheap_headroom(const advice_rule *rule, const evidence *runs,
                             const evidence *all_runs)
{
    if (runs->measured_runs == 0)
        return 0;
    double typical_job = (double)all_runs->used / (double)all_runs->measured_runs;
    double mean_s = MAX((double)runs->measured_s / (double)runs->measured_runs, 1);
    return MIN(rule->cheap * typical_job / mean_s, rule->cheap_limit * (double)runs->need_bytes);
}

static double with_margin(const advice_rule *rule, const evidence *runs)
{
    return (double)runs->need_bytes * (1 + rule->margin) + rule->spare_bytes;
}

/* Never looks at the request, so following the advice cannot change it. */
gint64 advice_size(const advice_rule *rule, const advice_request *request, const evidence *runs,
                   const evidence *all_runs)
{
    double bytes = with_margin(rule, runs) + cheap_headroom(rule, runs, all_runs);
    /* A virtual size already overstates the memory in use, so it gets no headroom. */
    return round_up(MAX(whole_bytes(bytes), runs->ceiling_bytes), request);
}

gint64 advice_size_for_run(const site_config *config, const job_record *job)
{
    advice_request request = advice_request_of(config, job, WORKLOAD_PLAIN);
    run_facts run = run_facts_of(job, WORKLOAD_PLAIN);
    evidence seen = {0};
    evidence_add(&seen, &run);
    return advice_size(&advice_standard_rule, &request, &seen, &seen);
}

static advice no_figure(advice_verdict verdict, advice_cause cause)
{
    return (advice){verdict, cause, UNKNOWN};
}

/* Brings a raise within a limit, provided that it still passes least and the request. */
static gint64 trim_to_limit(gint64 bytes, gint64 limit, gint64 least, const advice_request *request)
{
    if (limit <= 0 || bytes <= limit)
        return bytes;
    gint64 trimmed = at_most(limit, request);
    return trimmed >= least && trimmed > request->requested_bytes ? trimmed : bytes;
}

static advice advise_more(const advice_rule *rule, const advice_request *request,
                          const evidence *runs, advice_cause cause)
{
    double grown = (double)runs->killed_request_bytes * GROWTH_AFTER_KILL;
    gint64 bytes = round_up(whole_bytes(MAX(with_margin(rule, runs), grown)), request);

    gint64 core_limit = size_times(request->limits->max_per_core_bytes, request->cores);
    gint64 node_limit = size_times(request->limits->node_bytes, request->nodes);
    bytes = trim_to_limit(bytes, core_limit, runs->need_bytes, request);
    /* An upper bound may pass any node's size; only what is certain rules the node out. */
    gint64 certain = MAX(runs->killed_request_bytes + 1, runs->overrun_bytes);
    bytes = trim_to_limit(bytes, node_limit, certain, request);
    if (node_limit > 0 && bytes > node_limit)
        return no_figure(ADVICE_NONE, BECAUSE_NODE_TOO_SMALL);
    return (advice){ADVICE_RAISE, cause, bytes};
}

/* What stops these runs from justifying a cut, or BECAUSE_FITS. */
static advice_cause obstacle_to_cut(const evidence *runs)
{
    if (runs->suspect_runs > 0)
        return BECAUSE_SUSPECT;
    if (runs->wrong_kind_runs > 0)
        return BECAUSE_WRONG_KIND;
    /* Samplers miss short jobs all the time, but most of the work must have been seen. */
    if (runs->measured_runs == 0 || runs->unmeasured_s > runs->measured_s)
        return BECAUSE_UNMEASURED;
    return runs->clean_runs == 0 ? BECAUSE_UNFINISHED : BECAUSE_FITS;
}

static advice advise_less(const advice_rule *rule, const advice_request *request,
                          const evidence *runs, const evidence *all_runs)
{
    double worthwhile = rule->worthwhile * (double)request->requested_bytes;
    advice cut = {ADVICE_LOWER, BECAUSE_FITS, advice_size(rule, request, runs, all_runs)};
    if ((double)cut.bytes > worthwhile)
        return no_figure(ADVICE_KEEP, BECAUSE_FITS);
    if (request->limits->whole_nodes)
        return no_figure(ADVICE_KEEP, BECAUSE_WHOLE_NODES);

    /* Of the largest request, not this one, or the advice would halve it again and again. */
    gint64 half = runs->largest_request_bytes / 2;
    if ((double)runs->clean_runs < rule->enough_runs && runs->ceiling_bytes == 0 &&
        half > cut.bytes)
        cut = (advice){ADVICE_LOWER, BECAUSE_FEW_RUNS, round_up(half, request)};
    if (site_default(request) > cut.bytes)
        cut =
            (advice){ADVICE_LOWER, BECAUSE_SITE_DEFAULT, at_least(site_default(request), request)};
    return (double)cut.bytes <= worthwhile ? cut : no_figure(ADVICE_KEEP, cut.cause);
}

advice advice_for_workload(const advice_rule *rule, const advice_request *request,
                           const evidence *runs, const evidence *all_runs)
{
    gint64 asked = request->requested_bytes;
    if (asked <= 0)
        return no_figure(ADVICE_NONE, BECAUSE_NO_REQUEST);
    if (runs->killed_request_bytes >= asked)
        return advise_more(rule, request, runs, BECAUSE_KILLED);
    if (request->kind == WORKLOAD_CATCH_ALL)
        return no_figure(ADVICE_NONE, BECAUSE_CATCH_ALL);
    if ((double)runs->overrun_bytes > (double)asked * OVERRUN_TOLERANCE)
        return advise_more(rule, request, runs, BECAUSE_OVERRAN);
    if (runs->killed_runs > 0)
        return no_figure(ADVICE_KEEP, BECAUSE_KILLED_BEFORE);

    advice_cause obstacle = obstacle_to_cut(runs);
    if (obstacle != BECAUSE_FITS)
        return no_figure(ADVICE_NONE, obstacle);
    if (runs->ceiling_bytes > asked)
        return no_figure(ADVICE_NONE, BECAUSE_ONLY_VIRTUAL);
    /* Someone who asks for more than ever before may know that the input has grown. */
    if (asked > runs->largest_request_bytes)
        return no_figure(ADVICE_KEEP, BECAUSE_UNTRIED_REQUEST);
    return advise_less(rule, request, runs, all_runs);
}

gint64 advice_start_threshold(const advice_rule *rule, const evidence *all_runs)
{
    if (obstacle_to_cut(all_runs) != BECAUSE_FITS || all_runs->killed_runs > 0 ||
        rule->start_any_fit <= 0)
        return UNKNOWN;
    /* Only a size that the user does ask for is worth a word. It is round, so that the figure that
     * a report prints is the very one that holds. */
    gint64 bytes =
        advice_round_size(whole_bytes((double)evidence_peak(all_runs) / rule->start_any_fit));
    return bytes <= all_runs->largest_request_bytes ? bytes : UNKNOWN;
}

gboolean advice_start_for_any(const advice_rule *rule, const evidence *all_runs,
                              gint64 requested_bytes)
{
    gint64 threshold = advice_start_threshold(rule, all_runs);
    return threshold > 0 && requested_bytes >= threshold;
}

gboolean advice_start_for_same(const advice_rule *rule, const evidence *all_runs,
                               const evidence *same_request)
{
    return all_runs->killed_runs == 0 && obstacle_to_cut(same_request) == BECAUSE_FITS &&
           (double)same_request->clean_runs >= rule->start_runs &&
           (double)evidence_peak(same_request) <=
               rule->start_fit * (double)same_request->largest_request_bytes;
}

gint64 advice_start_size(const advice_rule *rule, const advice_request *request)
{
    if (request->requested_bytes <= 0 || request->kind == WORKLOAD_CATCH_ALL ||
        request->limits->whole_nodes)
        return UNKNOWN;
    gint64 bytes =
        at_least(whole_bytes(rule->start_share * (double)request->requested_bytes), request);
    return bytes >= site_default(request) && bytes < request->requested_bytes ? bytes : UNKNOWN;
}

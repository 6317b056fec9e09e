#include "analysis/capacity/replay.h"

#include "analysis/capacity/gains.h"
#include "analysis/capacity/load.h"
#include "analysis/capacity/sizing.h"
#include "analysis/capacity/spread.h"
#include "analysis/capacity/waits.h"
#include "util/errand.h"

/* Each thread has its own histograms for every partition, so past this many there is one. */
#define MOST_PARTITIONS_FOR_TWO 200

/* The sums over the samples that one thread takes. All are exact, so it does not matter how the
 * samples are shared. */
typedef struct {
    const replay_plan *plan;
    tally_sums *groups;
    site_gains *gains;
    cluster_sizing *sizing;
    spreads *spreads;
    site_load *load;
    queue_waits *waits;
    double resized_core_s;
    double unadvised_core_s;
    GError *error;
} sample_sums;

static void sums_free(sample_sums *sums)
{
    g_free(sums->groups);
    gains_free(sums->gains);
    sizing_free(sums->sizing);
    spreads_free(sums->spreads);
    load_free(sums->load);
    waits_free(sums->waits);
    g_clear_error(&sums->error);
    g_free(sums);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sample_sums, sums_free)

static void add_sample(const job_sample *sample, void *data)
{
    sample_sums *sums = data;
    const replay_plan *plan = sums->plan;
    const workload_decision *advised = advisor_find(plan->advisor, sample->workload);
    sized_job job = {
        .sample = sample,
        .core_s = (double)sample->cores * (double)sample->elapsed_s,
        .stint = time_grid_stint(&plan->grid, sample->end - sample->elapsed_s, sample->end),
        .bytes = {sample->requested_bytes, advisor_resize(advised, sample->requested_bytes)},
    };
    tally_locate(plan->tally, &job);
    sums->resized_core_s += job.bytes[AS_REQUESTED] != job.bytes[AS_ADVISED] ? job.core_s : 0;
    sums->unadvised_core_s += advised ? 0 : job.core_s;
    tally_sums_add(sums->groups, &job);
    gains_add(sums->gains, advised, &job);
    sizing_add(sums->sizing, &job);
    spreads_add(sums->spreads, &job);
    load_add(sums->load, &job);
    waits_add(sums->waits, &job);
}

/* Each thread allocates its own sums, which then share no cache line with the other's. */
static sample_sums *sum_part(const replay_plan *plan, size_t part, size_t parts)
{
    sample_sums *sums = g_new(sample_sums, 1);
    *sums = (sample_sums){
        .plan = plan,
        .groups = tally_sums_new(plan->tally),
        .gains = gains_new(plan->advisor),
        .sizing = sizing_new(&plan->grid, plan->shapes),
        .spreads = spreads_new(tally_partitions(plan->tally)),
        .load = load_new(&plan->grid),
        .waits = waits_new(),
    };
    spool_visit(plan->spool, part, parts, add_sample, sums, &sums->error);
    return sums;
}

static void *sum_second_half(void *plan)
{
    return sum_part(plan, 1, 2);
}

static void merge(sample_sums *sums, const sample_sums *more)
{
    sums->resized_core_s += more->resized_core_s;
    sums->unadvised_core_s += more->unadvised_core_s;
    tally_sums_merge(sums->plan->tally, sums->groups, more->groups);
    gains_merge(sums->gains, more->gains);
    sizing_merge(sums->sizing, more->sizing);
    spreads_merge(sums->spreads, more->spreads);
    load_merge(sums->load, more->load);
    waits_merge(sums->waits, more->waits);
}

static void report_sums(const sample_sums *sums, capacity_report *report)
{
    const replay_plan *plan = sums->plan;
    capacity_summary *summary = capacity_summary_of(report);
    summary->resized_share = fraction_of(sums->resized_core_s, summary->usage.core_s);
    summary->unadvised_share = fraction_of(sums->unadvised_core_s, summary->usage.core_s);
    tally_report(plan->tally, sums->groups, report);
    gains_report(sums->gains, report);
    waits_report(sums->waits, report);
    spreads_report(sums->spreads, report);
    if (plan->grid.steps == 0)
        return;
    const GArray *shapes = plan->shapes;
    load_report(sums->load, shapes->len > 0 ? g_array_index(shapes, node_shape, 0).bytes : UNKNOWN,
                report);
    sizing_report(sums->sizing, report);
}

static sample_sums *sum_in_halves(const replay_plan *plan)
{
    errand helper = errand_start(sum_second_half, (void *)plan);
    sample_sums *sums = sum_part(plan, 0, 2);
    g_autoptr(sample_sums) more = errand_finish(&helper);
    merge(sums, more);
    if (!sums->error)
        sums->error = g_steal_pointer(&more->error);
    return sums;
}

gboolean replay_samples(const replay_plan *plan, capacity_report *report, GError **error)
{
    g_autoptr(sample_sums) sums = tally_partitions(plan->tally) <= MOST_PARTITIONS_FOR_TWO
                                      ? sum_in_halves(plan)
                                      : sum_part(plan, 0, 1);
    if (sums->error) {
        g_propagate_error(error, g_steal_pointer(&sums->error));
        return FALSE;
    }
    report_sums(sums, report);
    return TRUE;
}

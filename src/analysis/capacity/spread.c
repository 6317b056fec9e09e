#include "analysis/capacity/spread.h"

#include "analysis/advice.h"
#include "analysis/capacity/histogram.h"

static const int percents[CAPACITY_PERCENTILES] = {10, 25, 50, 75, 90, 95, 99, 100};

/* Peaks come in pairs: resident, then virtual. */
enum {
    REQUESTED,
    ADVISED,
    USED,
    NODE_PEAK = USED + 2,
    NEEDED = NODE_PEAK + 2, /* by job; the others are weighted by core-seconds */
    HISTOGRAMS = NEEDED + 2,
};

typedef struct {
    histogram of[HISTOGRAMS];
} histogram_set;

struct spreads {
    guint count;
    histogram_set *partitions;
};

static int of_kind(int pair, memory_kind kind)
{
    return pair + (kind == MEMORY_VIRTUAL);
}

static void clear_set(histogram_set *set)
{
    for (int i = 0; i < HISTOGRAMS; i++)
        histogram_clear(&set->of[i]);
}

spreads *spreads_new(guint partitions)
{
    spreads *all = g_new(spreads, 1);
    *all = (spreads){partitions, g_new0(histogram_set, partitions)};
    return all;
}

void spreads_free(spreads *all)
{
    if (!all)
        return;
    for (guint i = 0; i < all->count; i++)
        clear_set(&all->partitions[i]);
    g_free(all->partitions);
    g_free(all);
}

static void add_size(histogram *sizes, gint64 bytes, gint64 parts, double weight)
{
    if (bytes > 0)
        histogram_add(sizes, parts == 1 ? bytes : divide_up(bytes, parts), weight);
}

void spreads_add(spreads *all, const sized_job *job)
{
    const job_sample *sample = job->sample;
    if (sample->cores == 0)
        return;
    histogram *of = all->partitions[job->partition].of;
    add_size(&of[REQUESTED], job->bytes[AS_REQUESTED], sample->cores, job->core_s);
    add_size(&of[ADVISED], job->bytes[AS_ADVISED], sample->cores, job->core_s);
    if (sample->peak_bytes <= 0)
        return;
    memory_kind kind = sample->peak_kind;
    add_size(&of[of_kind(USED, kind)], sample->peak_bytes, sample->cores, job->core_s);
    add_size(&of[of_kind(NODE_PEAK, kind)], sample->node_peak_bytes, 1, job->core_s);
    add_size(&of[of_kind(NEEDED, kind)], sample->need_bytes, sample->cores, 1);
}

static void merge_set(histogram_set *set, const histogram_set *more)
{
    for (int i = 0; i < HISTOGRAMS; i++)
        histogram_merge(&set->of[i], &more->of[i]);
}

void spreads_merge(spreads *all, const spreads *more)
{
    for (guint partition = 0; partition < all->count; partition++)
        merge_set(&all->partitions[partition], &more->partitions[partition]);
}

static void report_spread(capacity_report *report, capacity_series series, const histogram *sizes,
                          const usage_totals *usage)
{
    if (sizes->count == 0)
        return;
    histogram_rank ranks[101];
    histogram_percentiles(sizes, ranks);
    capacity_spread spread = {series, sizes->count, fraction_of(sizes->weight, usage->core_s),
                              .first_point = capacity_rows(report, TABLE_CURVES)};
    for (int i = 0; i < CAPACITY_PERCENTILES; i++)
        spread.bytes[i] = ranks[percents[i]].value;
    for (int percent = 1; percent <= 100; percent++) {
        if (percent > 1 && ranks[percent].value == ranks[percent - 1].value)
            continue;
        capacity_append(report, TABLE_CURVES,
                        &(capacity_point){series, ranks[percent].value, ranks[percent].share});
        spread.points++;
    }
    capacity_append(report, TABLE_PERCENTILES, &spread);
}

static void report_default(capacity_report *report, capacity_place place, memory_kind kind,
                           const histogram *needs, const usage_totals *usage)
{
    if (needs->count == 0)
        return;
    histogram_rank ranks[101];
    histogram_percentiles(needs, ranks);
    capacity_default row = {
        .place = place,
        .peak_kind = kind,
        .jobs = needs->count,
        .job_share = fraction_of((double)needs->count, (double)usage->jobs),
        .cover_90_bytes = ranks[90].value,
        .cover_95_bytes = ranks[95].value,
        .default_90_bytes = advice_round_size(ranks[90].value),
        .default_95_bytes = advice_round_size(ranks[95].value),
    };
    capacity_append(report, TABLE_DEFAULTS, &row);
}

static void report_place(capacity_report *report, capacity_place place, const histogram *of,
                         const usage_totals *usage)
{
    place.measured_share = usage_measured_share(usage);
    report_spread(report, (capacity_series){place, MEASURE_REQUESTED}, &of[REQUESTED], usage);
    report_spread(report, (capacity_series){place, MEASURE_ADVISED}, &of[ADVISED], usage);
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++) {
        report_spread(report, (capacity_series){place, MEASURE_USED, kind},
                      &of[of_kind(USED, kind)], usage);
        report_spread(report, (capacity_series){place, MEASURE_NODE_PEAK, kind},
                      &of[of_kind(NODE_PEAK, kind)], usage);
        report_default(report, place, kind, &of[of_kind(NEEDED, kind)], usage);
    }
}

void spreads_report(const spreads *all, capacity_report *report)
{
    histogram_set site = {0};
    for (guint partition = 0; partition < all->count; partition++)
        merge_set(&site, &all->partitions[partition]);
    report_place(report, (capacity_place){FALSE}, site.of, &capacity_summary_of(report)->usage);
    clear_set(&site);

    for (guint partition = 0; partition < all->count; partition++) {
        const capacity_group *row = capacity_row(report, TABLE_PARTITIONS, partition);
        report_place(report, (capacity_place){TRUE, row->cluster, row->name},
                     all->partitions[partition].of, &row->usage);
    }
}

#include "analysis/capacity/load.h"

#include <math.h>

/* Tiers begin above 32G, 64G, and so on to 8T. */
#define FIRST_TIER_BYTES (32 * GIB)
#define TIERS 9

/* The series start with one for each capacity_level_row. */
enum {
    JOBS = CAPACITY_LEVELS,
    CORES,
    MEASURED_CORES,
    SCORED_JOBS,
    SERIES,
};

static const char *const level_names[CAPACITY_LEVELS] = {"requested", "advised", "used_resident",
                                                         "used_virtual", "unused"};

/* Of one kind of peak. */
typedef struct {
    timeline nodes; /* a series for each tier */
    gint64 jobs[TIERS];
    double core_s[TIERS];
    double known_core_s; /* of jobs whose busiest node is known */
} tier_set;

struct site_load {
    timeline lines;
    tier_set tiers[MEMORY_KINDS];
};

site_load *load_new(const time_grid *grid)
{
    site_load *load = g_new0(site_load, 1);
    timeline_init(&load->lines, grid, SERIES);
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++)
        timeline_init(&load->tiers[kind].nodes, grid, TIERS);
    return load;
}

void load_free(site_load *load)
{
    if (!load)
        return;
    timeline_clear(&load->lines);
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++)
        timeline_clear(&load->tiers[kind].nodes);
    g_free(load);
}

static void add_to_tiers(tier_set *tiers, const sized_job *job)
{
    const job_sample *sample = job->sample;
    tiers->known_core_s += job->core_s;
    for (size_t tier = 0; tier < TIERS && sample->node_peak_bytes > FIRST_TIER_BYTES << tier;
         tier++) {
        /* No more of its nodes can have been this full than its whole peak allows. */
        gint64 full_nodes = (sample->peak_bytes - 1) / (FIRST_TIER_BYTES << tier);
        timeline_add(&tiers->nodes, tier, &job->stint, MAX(MIN(sample->nodes, full_nodes), 1));
        tiers->jobs[tier]++;
        tiers->core_s[tier] += job->core_s;
    }
}

void load_add(site_load *load, const sized_job *job)
{
    const job_sample *sample = job->sample;
    timeline *lines = &load->lines;
    timeline_add(lines, JOBS, &job->stint, 1);
    timeline_add(lines, CORES, &job->stint, sample->cores);
    timeline_add(lines, LEVEL_REQUESTED, &job->stint, MAX(job->bytes[AS_REQUESTED], 0));
    timeline_add(lines, LEVEL_ADVISED, &job->stint, MAX(job->bytes[AS_ADVISED], 0));
    if (sample->peak_bytes <= 0)
        return;
    size_t used = sample->peak_kind == MEMORY_VIRTUAL ? LEVEL_VIRTUAL : LEVEL_RESIDENT;
    timeline_add(lines, used, &job->stint, sample->peak_bytes);
    timeline_add(lines, MEASURED_CORES, &job->stint, sample->cores);
    timeline_add(lines, SCORED_JOBS, &job->stint, sample->requested_bytes > 0);
    timeline_add(lines, LEVEL_UNUSED, &job->stint, MAX(sample_unused_bytes(sample), 0));
    if (sample->node_peak_bytes > 0)
        add_to_tiers(&load->tiers[sample->peak_kind], job);
}

static void merge_tiers(tier_set *tiers, const tier_set *more)
{
    timeline_merge(&tiers->nodes, &more->nodes);
    tiers->known_core_s += more->known_core_s;
    for (size_t tier = 0; tier < TIERS; tier++) {
        tiers->jobs[tier] += more->jobs[tier];
        tiers->core_s[tier] += more->core_s[tier];
    }
}

void load_merge(site_load *load, const site_load *more)
{
    timeline_merge(&load->lines, &more->lines);
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++)
        merge_tiers(&load->tiers[kind], &more->tiers[kind]);
}

/* The series that is 0 wherever the records say nothing of another. */
static size_t evidence_for(size_t series)
{
    return series == LEVEL_UNUSED ? SCORED_JOBS : series;
}

typedef struct {
    double *means[SERIES];
    timeline_level levels[SERIES];
} load_figures;

static gboolean is_recorded(const load_figures *figures, size_t series)
{
    return figures->levels[evidence_for(series)].peak > 0;
}

/* Zero only while nothing ran: jobs that ran without the figure make it unknown. */
static double mean_at(const load_figures *figures, size_t series, size_t step)
{
    gboolean known = figures->means[evidence_for(series)][step] > 0 ||
                     (figures->means[JOBS][step] == 0 && is_recorded(figures, series));
    return known ? figures->means[series][step] : NAN;
}

static capacity_step step_row(const load_figures *figures, size_t step, gint64 node_bytes)
{
    double unused = mean_at(figures, LEVEL_UNUSED, step);
    return (capacity_step){
        .jobs = figures->means[JOBS][step],
        .cores = mean_at(figures, CORES, step),
        .measured_share =
            fraction_of(figures->means[MEASURED_CORES][step], figures->means[CORES][step]),
        .held_bytes = {timeline_bytes(mean_at(figures, LEVEL_REQUESTED, step)),
                       timeline_bytes(mean_at(figures, LEVEL_ADVISED, step))},
        .used_bytes = {UNKNOWN, timeline_bytes(mean_at(figures, LEVEL_RESIDENT, step)),
                       timeline_bytes(mean_at(figures, LEVEL_VIRTUAL, step))},
        .unused_bytes = timeline_bytes(unused),
        .unused_nodes = fraction_of(unused, (double)node_bytes),
    };
}

static void report_levels(const load_figures *figures, capacity_report *report)
{
    capacity_summary *summary = capacity_summary_of(report);
    for (size_t series = 0; series < CAPACITY_LEVELS; series++) {
        timeline_level level = is_recorded(figures, series)
                                   ? figures->levels[series]
                                   : (timeline_level){NAN, NAN, NAN, UNKNOWN};
        capacity_append(report, TABLE_LOAD,
                        &(capacity_level){level_names[series], timeline_bytes(level.mean),
                                          timeline_bytes(level.busy), timeline_bytes(level.peak),
                                          level.peak_start, usage_measured_share(&summary->usage)});
    }
    if (is_recorded(figures, CORES)) {
        summary->mean_cores = figures->levels[CORES].mean;
        summary->busy_cores = timeline_count(figures->levels[CORES].busy);
    }
}

static void report_tiers(const tier_set *tiers, memory_kind kind, capacity_report *report)
{
    const usage_totals *usage = &capacity_summary_of(report)->usage;
    for (size_t tier = 0; tier < TIERS && tiers->jobs[tier] > 0; tier++) {
        timeline_level nodes = timeline_series_level(&tiers->nodes, tier);
        capacity_tier row = {
            .peak_kind = kind,
            .above_bytes = FIRST_TIER_BYTES << tier,
            .jobs = tiers->jobs[tier],
            .share = fraction_of(tiers->core_s[tier], tiers->known_core_s),
            .busy_nodes = MAX(timeline_count(nodes.busy), 1),
            .peak_nodes = MAX(timeline_count(nodes.peak), 1),
            .covered_share = fraction_of(tiers->known_core_s, usage->core_s),
            .measured_share = usage_measured_share(usage),
        };
        capacity_append(report, TABLE_TIERS, &row);
    }
}

void load_report(const site_load *load, gint64 node_bytes, capacity_report *report)
{
    const time_grid *grid = &load->lines.grid;
    load_figures figures;
    for (size_t series = 0; series < SERIES; series++) {
        figures.means[series] = timeline_means(&load->lines, series);
        figures.levels[series] = timeline_level_of(grid, figures.means[series]);
    }
    for (size_t step = 0; step < grid->steps; step++) {
        capacity_step row = step_row(&figures, step, node_bytes);
        row.start = time_grid_start(grid, step);
        capacity_append(report, TABLE_TIMELINE, &row);
    }
    report_levels(&figures, report);
    for (size_t series = 0; series < SERIES; series++)
        g_free(figures.means[series]);
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++)
        report_tiers(&load->tiers[kind], kind, report);
}

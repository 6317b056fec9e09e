#include "analysis/capacity/sizing.h"

#include <math.h>

/* Fractions of a node are counted in whole numbers of this size, so that sums are exact. */
#define WHOLE_NODE ((gint64)1 << 32)

/* Large nodes have the shape's memory doubled once, twice and so on. The last size is doubled
 * further until the largest job fits. */
#define LARGE_SIZES 6

/* The series of a what-if. Most jobs fit as they are, so until the report the first two hold only
 * how they differ from the series of all jobs whose memory is known. */
enum {
    FIT_CORES,
    FIT_BYTES,
    FIT_HALVES,  /* parts with over half a node's memory, no two of which can share one */
    FIT_UNMIXED, /* nodes, if each runs jobs of one size only */
    FIT_SERIES,
};

/* The jobs that need one size of large node. Each part takes a node. */
typedef struct {
    double core_s;
    gint64 most_parts;
    gint64 largest_part_bytes;
} large_pool;

/* One shape in one scenario. */
typedef struct {
    node_shape node;
    gint64 core_bytes;
    timeline fit;
    double fit_core_s;
    gint64 widest_cores; /* the most in one job that fits */
    gint64 widest_bytes;
    gint64 widest_halves;
    byte_seconds stranded; /* see stranded_bytes */
    timeline large_parts;
    large_pool large[LARGE_SIZES];
    double too_wide_core_s;
} what_if;

/* The series of the jobs whose memory is known follow one for each scenario's bytes. */
#define KNOWN_CORES CAPACITY_SCENARIOS

/* A job that is the same in both scenarios is placed once, in a what-if that the report adds to
 * each of theirs. */
#define IN_BOTH CAPACITY_SCENARIOS
#define WHAT_IFS_PER_SHAPE (IN_BOTH + 1)

struct cluster_sizing {
    timeline known;
    double stand_in_core_s;
    double unknown_core_s;
    guint count;
    what_if *what_ifs;
};

cluster_sizing *sizing_new(const time_grid *grid, const GArray *shapes)
{
    cluster_sizing *sizing = g_new0(cluster_sizing, 1);
    timeline_init(&sizing->known, grid, KNOWN_CORES + 1);
    sizing->count = shapes->len * WHAT_IFS_PER_SHAPE;
    sizing->what_ifs = g_new0(what_if, sizing->count);
    for (guint i = 0; i < sizing->count; i++) {
        what_if *plan = &sizing->what_ifs[i];
        plan->node = g_array_index(shapes, node_shape, i / WHAT_IFS_PER_SHAPE);
        plan->core_bytes = node_core_bytes(plan->node);
        timeline_init(&plan->fit, grid, FIT_SERIES);
        timeline_init(&plan->large_parts, grid, LARGE_SIZES);
    }
    return sizing;
}

void sizing_free(cluster_sizing *sizing)
{
    if (!sizing)
        return;
    for (guint i = 0; i < sizing->count; i++) {
        timeline_clear(&sizing->what_ifs[i].fit);
        timeline_clear(&sizing->what_ifs[i].large_parts);
    }
    timeline_clear(&sizing->known);
    g_free(sizing->what_ifs);
    g_free(sizing);
}

/* A job as it would lie on nodes of some shape: in equal parts, each on one node. */
typedef struct {
    gint64 cores;
    gint64 bytes;
    gint64 parts;
    gint64 part_bytes;
} placement;

/* Returns the job as it lies on the nodes. */
static placement place_ordinary(what_if *plan, const sized_job *job, placement place)
{
    node_shape node = plan->node;
    /* Real division is the quicker, and exact enough for any node under 8 PiB. */
    gint64 part_cores = place.parts == 1 ? place.cores : divide_up(place.cores, place.parts);
    double by_cores = (double)node.cores / (double)part_cores;
    double by_bytes = (double)node.bytes / (double)place.part_bytes;
    gint64 parts_in_node = (gint64)MIN(by_cores, by_bytes);
    gint64 unmixed = (gint64)((double)(place.parts * WHOLE_NODE) / (double)parts_in_node);
    gint64 halves = place.part_bytes > node.bytes / 2 ? place.parts : 0;
    if (job->whole_nodes) {
        gint64 nodes = divide_up(place.parts, parts_in_node);
        place.cores = nodes * node.cores;
        place.bytes = size_times(plan->core_bytes, place.cores);
        unmixed = nodes * WHOLE_NODE;
    }
    timeline_add(&plan->fit, FIT_HALVES, &job->stint, halves);
    timeline_add(&plan->fit, FIT_UNMIXED, &job->stint, unmixed);
    plan->fit_core_s += job->core_s;
    plan->widest_cores = MAX(plan->widest_cores, place.cores);
    plan->widest_bytes = MAX(plan->widest_bytes, place.bytes);
    plan->widest_halves = MAX(plan->widest_halves, halves);
    plan->stranded += (byte_seconds)job->stint.seconds *
                      stranded_bytes(plan->core_bytes, place.cores, place.bytes);
    return place;
}

static int doublings_to_hold(node_shape node, gint64 bytes)
{
    int doublings = 0;
    while (node.bytes << doublings < bytes)
        doublings++;
    return doublings;
}

static void add_to_pool(large_pool *pool, large_pool more)
{
    pool->core_s += more.core_s;
    pool->most_parts = MAX(pool->most_parts, more.most_parts);
    pool->largest_part_bytes = MAX(pool->largest_part_bytes, more.largest_part_bytes);
}

static void place_large(what_if *plan, const sized_job *job, placement place)
{
    size_t size = (size_t)MIN(doublings_to_hold(plan->node, place.part_bytes), LARGE_SIZES) - 1;
    timeline_add(&plan->large_parts, size, &job->stint, place.parts);
    add_to_pool(&plan->large[size], (large_pool){job->core_s, place.parts, place.part_bytes});
}

/* Advice to raise gives up headroom to stay within a site's nodes, and would within these. */
static gboolean is_only_headroom(const job_sample *sample, gint64 room)
{
    return sample->need_bytes > 0 && MAX(sample->need_bytes, sample->requested_bytes) <= room;
}

/* A job keeps its number of nodes. Unless it ran on one, it takes more if its cores need them.
 * Returns what it takes of the shape's own nodes. */
static placement place_job(what_if *plan, const sized_job *job, gint64 bytes)
{
    placement place = {job->sample->cores, bytes, MAX(job->sample->nodes, 1)};
    if (place.cores > place.parts * plan->node.cores) {
        if (job->sample->nodes == 1) {
            plan->too_wide_core_s += job->core_s;
            return (placement){0};
        }
        place.parts = divide_up(place.cores, plan->node.cores);
    }
    if (bytes <= 0)
        place.bytes = size_times(plan->core_bytes, place.cores);
    place.part_bytes = place.parts == 1 ? place.bytes : divide_up(place.bytes, place.parts);
    gint64 room = size_times(plan->node.bytes, place.parts);
    if (place.bytes > room && is_only_headroom(job->sample, room)) {
        place.bytes = room;
        place.part_bytes = plan->node.bytes;
    }
    if (place.part_bytes <= plan->node.bytes)
        return place_ordinary(plan, job, place);
    place_large(plan, job, place);
    return (placement){0};
}

static void add_to_shapes(cluster_sizing *sizing, guint which, const sized_job *job, gint64 bytes)
{
    gint64 known_bytes = MAX(bytes, 0);
    gint64 known_cores = known_bytes > 0 ? job->sample->cores : 0;
    for (guint i = which; i < sizing->count; i += WHAT_IFS_PER_SHAPE) {
        what_if *plan = &sizing->what_ifs[i];
        placement taken = place_job(plan, job, known_bytes);
        timeline_add(&plan->fit, FIT_CORES, &job->stint, taken.cores - known_cores);
        timeline_add(&plan->fit, FIT_BYTES, &job->stint, taken.bytes - known_bytes);
    }
}

void sizing_add(cluster_sizing *sizing, const sized_job *job)
{
    const job_sample *sample = job->sample;
    if (job->core_s <= 0)
        return;
    /* A job that requested nothing still needs room for its peak. */
    gint64 bytes[CAPACITY_SCENARIOS];
    for (int scenario = 0; scenario < CAPACITY_SCENARIOS; scenario++)
        bytes[scenario] = job->bytes[scenario] > 0 ? job->bytes[scenario] : sample->need_bytes;

    if (bytes[AS_REQUESTED] > 0) {
        timeline_add(&sizing->known, KNOWN_CORES, &job->stint, sample->cores);
        timeline_add(&sizing->known, AS_REQUESTED, &job->stint, bytes[AS_REQUESTED]);
        timeline_add(&sizing->known, AS_ADVISED, &job->stint, bytes[AS_ADVISED]);
        sizing->stand_in_core_s += sample->requested_bytes > 0 ? 0 : job->core_s;
    } else {
        sizing->unknown_core_s += job->core_s;
    }
    gboolean same = bytes[AS_REQUESTED] == bytes[AS_ADVISED];
    add_to_shapes(sizing, same ? IN_BOTH : AS_REQUESTED, job, bytes[AS_REQUESTED]);
    if (!same)
        add_to_shapes(sizing, AS_ADVISED, job, bytes[AS_ADVISED]);
}

static void merge_what_if(what_if *plan, const what_if *more)
{
    timeline_merge(&plan->fit, &more->fit);
    timeline_merge(&plan->large_parts, &more->large_parts);
    plan->fit_core_s += more->fit_core_s;
    plan->widest_cores = MAX(plan->widest_cores, more->widest_cores);
    plan->widest_bytes = MAX(plan->widest_bytes, more->widest_bytes);
    plan->widest_halves = MAX(plan->widest_halves, more->widest_halves);
    plan->stranded += more->stranded;
    plan->too_wide_core_s += more->too_wide_core_s;
    for (size_t size = 0; size < LARGE_SIZES; size++)
        add_to_pool(&plan->large[size], more->large[size]);
}

void sizing_merge(cluster_sizing *sizing, const cluster_sizing *more)
{
    timeline_merge(&sizing->known, &more->known);
    sizing->stand_in_core_s += more->stand_in_core_s;
    sizing->unknown_core_s += more->unknown_core_s;
    for (guint i = 0; i < sizing->count; i++)
        merge_what_if(&sizing->what_ifs[i], &more->what_ifs[i]);
}

/* The fewest nodes that could hold so much. */
static double nodes_for(node_shape node, double cores, double bytes, double halves)
{
    return fmax(fmax(cores / (double)node.cores, bytes / (double)node.bytes), halves);
}

static timeline_level packed_level(const what_if *plan)
{
    g_autofree double *nodes = timeline_means(&plan->fit, FIT_CORES);
    g_autofree double *bytes = timeline_means(&plan->fit, FIT_BYTES);
    g_autofree double *halves = timeline_means(&plan->fit, FIT_HALVES);
    for (size_t step = 0; step < plan->fit.grid.steps; step++)
        nodes[step] = nodes_for(plan->node, nodes[step], bytes[step], halves[step]);
    return timeline_level_of(&plan->fit.grid, nodes);
}

static double busy_level(const what_if *plan, size_t series)
{
    return timeline_series_level(&plan->fit, series).busy;
}

/* However rarely the widest job runs, there must be room for it. */
static void count_nodes(const what_if *plan, capacity_what_if *row)
{
    timeline_level packed = packed_level(plan);
    double low =
        fmax(packed.busy, nodes_for(plan->node, (double)plan->widest_cores,
                                    (double)plan->widest_bytes, (double)plan->widest_halves));
    double high = fmax(low, busy_level(plan, FIT_UNMIXED) / (double)WHOLE_NODE);
    row->nodes = (node_range){timeline_count(low), timeline_count(high)};
    row->mean_nodes = packed.mean;
    row->peak_nodes = timeline_count(fmax(packed.peak, low));
    row->memory_bound =
        nodes_for(plan->node, 0, busy_level(plan, FIT_BYTES), busy_level(plan, FIT_HALVES)) >
        nodes_for(plan->node, busy_level(plan, FIT_CORES), 0, 0);
}

static void report_large(const what_if *plan, double core_s, capacity_what_if *row,
                         capacity_report *report)
{
    row->first_large = capacity_rows(report, TABLE_LARGE);
    for (size_t size = 0; size < LARGE_SIZES; size++) {
        const large_pool *pool = &plan->large[size];
        if (pool->core_s == 0)
            continue;
        double parts = timeline_series_level(&plan->large_parts, size).busy;
        capacity_large large = {
            .node = plan->node,
            .scenario = row->scenario,
            .large_node_bytes = plan->node.bytes
                                << doublings_to_hold(plan->node, pool->largest_part_bytes),
            .nodes = MAX(timeline_count(parts), pool->most_parts),
            .share = pool->core_s / core_s,
            .measured_share = row->measured_share,
        };
        capacity_append(report, TABLE_LARGE, &large);
        row->large_nodes += large.nodes;
        row->large_sizes++;
    }
}

static void report_what_if(const what_if *plan, capacity_scenario scenario, capacity_report *report)
{
    const capacity_summary *summary = capacity_summary_of(report);
    const capacity_level *unused = capacity_row(report, TABLE_LOAD, LEVEL_UNUSED);
    double large_core_s = 0;
    for (size_t size = 0; size < LARGE_SIZES; size++)
        large_core_s += plan->large[size].core_s;
    double core_s = plan->fit_core_s + large_core_s + plan->too_wide_core_s;
    capacity_what_if row = {
        .node = plan->node,
        .scenario = scenario,
        .fit_share = fraction_of(plan->fit_core_s, core_s),
        .too_large_share = fraction_of(large_core_s, core_s),
        .too_wide_share = fraction_of(plan->too_wide_core_s, core_s),
        .stranded_cores = (double)plan->stranded / (double)plan->core_bytes /
                          (double)(summary->until - summary->since),
        .unused_nodes =
            unused->mean_bytes < 0 ? NAN : (double)unused->mean_bytes / (double)plan->node.bytes,
        .measured_share = usage_measured_share(&summary->usage),
    };
    count_nodes(plan, &row);
    report_large(plan, core_s, &row, report);
    capacity_append(report, TABLE_NODES, &row);
}

void sizing_report(cluster_sizing *sizing, capacity_report *report)
{
    capacity_summary *summary = capacity_summary_of(report);
    summary->stand_in_share = fraction_of(sizing->stand_in_core_s, summary->usage.core_s);
    summary->unknown_memory_share = fraction_of(sizing->unknown_core_s, summary->usage.core_s);
    double cores = timeline_series_level(&sizing->known, KNOWN_CORES).busy;
    /* With no job's memory known, every shape would seem to fit. */
    if (cores <= 0)
        return;
    for (size_t scenario = 0; scenario < CAPACITY_SCENARIOS; scenario++)
        summary->buy_per_core_bytes[scenario] =
            timeline_bytes(timeline_series_level(&sizing->known, scenario).busy / cores);
    for (guint i = 0; i < sizing->count; i += WHAT_IFS_PER_SHAPE) {
        for (capacity_scenario scenario = 0; scenario < CAPACITY_SCENARIOS; scenario++) {
            what_if *plan = &sizing->what_ifs[i + scenario];
            merge_what_if(plan, &sizing->what_ifs[i + IN_BOTH]);
            timeline_merge_series(&plan->fit, FIT_CORES, &sizing->known, KNOWN_CORES);
            timeline_merge_series(&plan->fit, FIT_BYTES, &sizing->known, scenario);
            report_what_if(plan, scenario, report);
        }
    }
}

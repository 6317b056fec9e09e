/* The columns of the capacity report's tables. */
#include "model/capacity.h"
#include "model/job_columns.h"

static const char *const scope_words[] = {"all", "partition", NULL};
static const char *const scenario_words[] = {"requested", "right_sized", NULL};
static const char *const limit_words[] = {"cores", "memory", NULL};
static const char *const basis_words[] = {"core", "job", NULL};
static const char *const measure_words[] = {"requested_per_core", "advised_per_core",
                                            "used_per_core", "node_peak", NULL};

/* A column with its field's name, in the struct that ROW names. */
#define FIELD(type, field) #field, type, offsetof(ROW, field)
#define INTEGER(field) FIELD(COLUMN_INTEGER, field)
#define REAL(field) FIELD(COLUMN_REAL, field)
#define AT(field) offsetof(ROW, field)
#define MEASURED_SHARE REAL(measured_share), "the share of core-hours with a trustworthy peak"
#define PEAK_KIND FIELD(COLUMN_WORD, peak_kind), "resident or virtual", memory_kind_words

static column_value freed_gib_hours(const void *freed)
{
    return (column_value){.real = gib_hours(*(const byte_seconds *)freed)};
}

static column_value resident_efficiency(const void *usage)
{
    return (column_value){.real = capacity_efficiency(usage, MEMORY_RESIDENT)};
}

static column_value virtual_efficiency(const void *usage)
{
    return (column_value){.real = capacity_efficiency(usage, MEMORY_VIRTUAL)};
}

#define FREED                                                                                      \
    "freed_gib_hours", COLUMN_REAL, AT(freed), "what the advice to lower would have freed",        \
        .derive = freed_gib_hours

static const column kind_columns[] = {
    {"resident_efficiency", COLUMN_REAL, 0, "efficiency of the jobs with resident peaks",
     .derive = resident_efficiency},
    {"virtual_efficiency", COLUMN_REAL, 0, "and of those with virtual ones",
     .derive = virtual_efficiency},
    {NULL},
};

#define ROW capacity_summary
static const column summary_columns[] = {
    {FIELD(COLUMN_TIME, since), "the start of the period that the jobs span in the window"},
    {FIELD(COLUMN_TIME, until), "its end"},
    {INTEGER(step_s), "the step of the timeline"},
    {REAL(mean_cores), "cores in use, on average"},
    {INTEGER(busy_cores), "cores that hold the load in 95% of steps"},
    {"requested_per_core_bytes", COLUMN_INTEGER, AT(buy_per_core_bytes[AS_REQUESTED]),
     "the memory that holds the load as often, for each of those cores"},
    {"right_sized_per_core_bytes", COLUMN_INTEGER, AT(buy_per_core_bytes[AS_ADVISED]),
     "the same if users follow the advice"},
    {FREED},
    {REAL(resized_share), "core-hours in jobs whose request the advice changes"},
    {REAL(unadvised_share), "core-hours in workloads past the limit, which keep their requests"},
    {REAL(stand_in_share), "core-hours in jobs sized by their peak, for want of a request"},
    {REAL(unknown_memory_share), "core-hours in jobs with neither"},
    {INTEGER(unsized_jobs), "jobs without a core count or times"},
    {INTEGER(unscheduled_jobs), "jobs whose request the scheduler did not set aside"},
    {NULL},
};
#undef ROW

/* Over both rows that start with a shape and a scenario. */
#define ROW capacity_what_if
G_STATIC_ASSERT(AT(scenario) == offsetof(capacity_large, scenario));
static const column shape_columns[] = {
    {"node_cores", COLUMN_INTEGER, AT(node.cores), "the shape's cores"},
    {"node_bytes", COLUMN_INTEGER, AT(node.bytes), "and its memory"},
    {FIELD(COLUMN_WORD, scenario), "requested or right_sized", scenario_words},
    {NULL},
};

static const column what_if_columns[] = {
    {REAL(fit_share), "core-hours in jobs that fit"},
    {REAL(too_large_share), "in jobs with too much memory on one node"},
    {REAL(too_wide_share), "in one-node jobs with too many cores"},
    {"nodes_low", COLUMN_INTEGER, AT(nodes.low), "nodes for what fits, packed perfectly"},
    {"nodes_high", COLUMN_INTEGER, AT(nodes.high), "if each runs jobs of one size only"},
    {REAL(mean_nodes), "perfectly packed nodes in use, on average"},
    {INTEGER(peak_nodes), "and in the busiest step"},
    {"limited_by", COLUMN_WORD, AT(memory_bound), "cores or memory", limit_words},
    {REAL(stranded_cores), "cores whose share of memory other jobs took, on average"},
    {REAL(unused_nodes), "mean unused memory in nodes of this size"},
    {INTEGER(large_nodes), "nodes of all sizes for the jobs with too much memory"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_large
static const column large_columns[] = {
    {INTEGER(large_node_bytes), "the shape's memory, doubled once or more"},
    {INTEGER(nodes), "such nodes for the jobs that need them, one job to a node"},
    {REAL(share), "core-hours in those jobs"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

/* Over any row that starts with a capacity_place. */
#define ROW capacity_place
static const column place_columns[] = {
    {"scope", COLUMN_WORD, AT(is_partition), "all, or partition", scope_words},
    {FIELD(COLUMN_TEXT, cluster), "the partition's cluster"},
    {FIELD(COLUMN_TEXT, partition), "its name"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_series
static const column series_columns[] = {
    {FIELD(COLUMN_WORD, measure), "what is sized", measure_words},
    {PEAK_KIND},
    {NULL},
};
#undef ROW

#define ROW capacity_spread
#define PERCENTILE(name, index)                                                                    \
    name, COLUMN_INTEGER, AT(bytes[index]), "a percentile, weighted by core-hours"
static const column spread_columns[] = {
    {INTEGER(jobs), "jobs with this figure"},
    {REAL(covered_share), "their share of the core-hours"},
    {PERCENTILE("p10_bytes", P10)},
    {PERCENTILE("p25_bytes", P25)},
    {PERCENTILE("p50_bytes", P50)},
    {PERCENTILE("p75_bytes", P75)},
    {PERCENTILE("p90_bytes", P90)},
    {PERCENTILE("p95_bytes", P95)},
    {PERCENTILE("p99_bytes", P99)},
    {PERCENTILE("max_bytes", P100)},
    {NULL},
};
#undef ROW

#define ROW capacity_point
static const column point_columns[] = {
    {INTEGER(bytes), "a size"},
    {REAL(share), "the share of core-hours at or below it"},
    {NULL},
};
#undef ROW

#define ROW capacity_level
static const column level_columns[] = {
    {FIELD(COLUMN_TEXT, series), "a column of the timeline"},
    {INTEGER(mean_bytes), "its mean"},
    {INTEGER(busy_bytes), "enough in 95% of steps, and at least the mean"},
    {INTEGER(peak_bytes), "its highest step"},
    {FIELD(COLUMN_TIME, peak_start), "when that began"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_step
static const column step_columns[] = {
    {FIELD(COLUMN_TIME, start), "the start of the step; all figures are means over it"},
    {REAL(jobs), "jobs running"},
    {REAL(cores), "their cores"},
    {"requested_bytes", COLUMN_INTEGER, AT(held_bytes[AS_REQUESTED]), "their requests"},
    {"advised_bytes", COLUMN_INTEGER, AT(held_bytes[AS_ADVISED]), "the same, right-sized"},
    {"used_resident_bytes", COLUMN_INTEGER, AT(used_bytes[MEMORY_RESIDENT]), "resident peaks"},
    {"used_virtual_bytes", COLUMN_INTEGER, AT(used_bytes[MEMORY_VIRTUAL]), "virtual peaks"},
    {INTEGER(unused_bytes), "what measured jobs held above their peaks"},
    {REAL(unused_nodes), "the same in nodes of the first shape"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_tier
static const column tier_columns[] = {
    {PEAK_KIND},
    {INTEGER(above_bytes), "a size"},
    {INTEGER(jobs), "jobs whose peak on one node was above it"},
    {REAL(share), "their share of the covered core-hours"},
    {INTEGER(busy_nodes), "nodes that hold them, one each, in 95% of steps"},
    {INTEGER(peak_nodes), "and in the busiest step"},
    {REAL(covered_share), "core-hours in jobs with such a peak, of any size"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_default
static const column default_columns[] = {
    {PEAK_KIND},
    {INTEGER(jobs), "jobs with such a peak"},
    {REAL(job_share), "their share of all jobs"},
    {INTEGER(cover_90_bytes), "memory per core that is enough for 90% of them"},
    {INTEGER(cover_95_bytes), "and for 95%"},
    {INTEGER(default_90_bytes), "the first, rounded up as advice is"},
    {INTEGER(default_95_bytes), "and the second"},
    {NULL},
};
#undef ROW

#define ROW capacity_wait
static const column wait_columns[] = {
    {"request_per", COLUMN_WORD, AT(basis), "core or job", basis_words},
    {INTEGER(above_bytes), "requests above this"},
    {INTEGER(up_to_bytes), "and no larger than this"},
    {INTEGER(jobs), "jobs"},
    {INTEGER(median_s), "the median time from submission to start"},
    {INTEGER(p90_s), "its 90th percentile"},
    {MEASURED_SHARE},
    {NULL},
};
#undef ROW

#define ROW capacity_group
static const column partition_columns[] = {
    {FIELD(COLUMN_TEXT, cluster), "the cluster"},
    {"partition", COLUMN_TEXT, AT(name), "the partition or queue"},
    {"node_cores", COLUMN_INTEGER, AT(node.cores), "its nodes' cores, as configured"},
    {"node_bytes", COLUMN_INTEGER, AT(node.bytes), "and their memory"},
    {REAL(stranded_cores), "cores whose share of memory other jobs took, on average"},
    {REAL(unused_nodes), "mean unused memory in such nodes"},
    {FREED},
    {NULL},
};

static const column month_columns[] = {
    {"month", COLUMN_TEXT, AT(name), "in local time"},
    {NULL},
};

static const column account_columns[] = {
    {"account", COLUMN_TEXT, AT(name), "the account or project"},
    {FREED},
    {NULL},
};

static const column workload_columns[] = {
    {FIELD(COLUMN_TEXT, cluster), "the cluster"},
    {FIELD(COLUMN_TEXT, user), "the owner"},
    {"workload", COLUMN_TEXT, AT(name), "the name that its jobs share"},
    {INTEGER(cores), "cores in each job"},
    {FIELD(COLUMN_TEXT, directive), "the option to paste"},
    {FREED},
    {NULL},
};
#undef ROW

#define GROUP_USAGE offsetof(capacity_group, usage)

static const struct {
    const column *parts[3];
    size_t usage; /* the offset of the row's totals, which are never first */
} layouts[CAPACITY_TABLES] = {
    [TABLE_SUMMARY] = {{summary_columns}, offsetof(capacity_summary, usage)},
    [TABLE_NODES] = {{shape_columns, what_if_columns}},
    [TABLE_LARGE] = {{shape_columns, large_columns}},
    [TABLE_PERCENTILES] = {{place_columns, series_columns, spread_columns}},
    [TABLE_CURVES] = {{place_columns, series_columns, point_columns}},
    [TABLE_LOAD] = {{level_columns}},
    [TABLE_TIMELINE] = {{step_columns}},
    [TABLE_TIERS] = {{tier_columns}},
    [TABLE_DEFAULTS] = {{place_columns, default_columns}},
    [TABLE_WAITS] = {{wait_columns}},
    [TABLE_PARTITIONS] = {{partition_columns}, GROUP_USAGE},
    [TABLE_MONTHS] = {{month_columns}, GROUP_USAGE},
    [TABLE_ACCOUNTS] = {{account_columns}, GROUP_USAGE},
    [TABLE_WORKLOADS] = {{workload_columns}, GROUP_USAGE},
};

GArray *capacity_columns_new(capacity_table table)
{
    GArray *list = column_list_new();
    for (size_t i = 0; i < G_N_ELEMENTS(layouts[table].parts) && layouts[table].parts[i]; i++)
        column_list_append(list, layouts[table].parts[i], 0);
    if (layouts[table].usage > 0) {
        column_list_append(list, usage_columns, layouts[table].usage);
        column_list_append(list, kind_columns, layouts[table].usage);
    }
    return list;
}

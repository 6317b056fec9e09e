/* capacity.h - what the planner's report found, as tables of plain rows.
 *
 * Shares are fractions of core-hours unless named otherwise. Unknown figures are UNKNOWN or NAN.
 * Each field is described by its column, in capacity_columns.c. */
#ifndef MEMREPORT_MODEL_CAPACITY_H
#define MEMREPORT_MODEL_CAPACITY_H

#include "model/column.h"
#include "model/usage.h"

/* Clusters are sized to hold the load in this many of every hundred steps of the timeline. */
#define CAPACITY_BUSY_PERCENT 95

typedef struct {
    gint64 cores;
    gint64 bytes;
} node_shape;

static inline gboolean node_is_known(node_shape node)
{
    return node.cores > 0 && node.bytes > 0;
}

typedef enum {
    AS_REQUESTED,
    AS_ADVISED,
} capacity_scenario;
#define CAPACITY_SCENARIOS 2

/* What a row is about: one partition, or all the work. */
typedef struct {
    gboolean is_partition;
    const char *cluster;
    const char *partition;
    double measured_share;
} capacity_place;

typedef enum {
    MEASURE_REQUESTED, /* these three are per core */
    MEASURE_ADVISED,
    MEASURE_USED,
    MEASURE_NODE_PEAK,
} capacity_measure;

typedef struct {
    capacity_place place;
    capacity_measure measure;
    memory_kind peak_kind; /* unknown for requests and advice */
} capacity_series;

typedef enum {
    P10,
    P25,
    P50,
    P75,
    P90,
    P95,
    P99,
    P100,
    CAPACITY_PERCENTILES,
} capacity_percentile;

typedef struct {
    capacity_series series;
    gint64 jobs;
    double covered_share;
    gint64 bytes[CAPACITY_PERCENTILES];
    guint first_point; /* its curve, in the table of curves */
    guint points;
} capacity_spread;

typedef struct {
    capacity_series series;
    gint64 bytes;
    double share;
} capacity_point;

typedef struct {
    capacity_place place;
    memory_kind peak_kind;
    gint64 jobs;
    double job_share;
    gint64 cover_90_bytes;
    gint64 cover_95_bytes;
    gint64 default_90_bytes;
    gint64 default_95_bytes;
} capacity_default;

typedef enum {
    WAIT_BY_CORE,
    WAIT_BY_JOB,
} wait_basis;
#define WAIT_BASES 2

typedef struct {
    wait_basis basis;
    gint64 above_bytes;
    gint64 up_to_bytes; /* UNKNOWN for the last class */
    gint64 jobs;
    gint64 median_s;
    gint64 p90_s;
    double measured_share;
} capacity_wait;

/* Means over one step of the timeline. */
typedef struct {
    gint64 start;
    double jobs;
    double cores;
    double measured_share;
    gint64 held_bytes[CAPACITY_SCENARIOS];
    gint64 used_bytes[MEMORY_KINDS];
    gint64 unused_bytes;
    double unused_nodes;
} capacity_step;

/* One column of the timeline, in brief. */
typedef struct {
    const char *series;
    gint64 mean_bytes;
    gint64 busy_bytes;
    gint64 peak_bytes;
    gint64 peak_start;
    double measured_share;
} capacity_level;

typedef enum {
    LEVEL_REQUESTED,
    LEVEL_ADVISED,
    LEVEL_RESIDENT,
    LEVEL_VIRTUAL,
    LEVEL_UNUSED,
    CAPACITY_LEVELS,
} capacity_level_row;

/* The jobs whose peak on one node was above a size. */
typedef struct {
    memory_kind peak_kind;
    gint64 above_bytes;
    gint64 jobs;
    double share;
    gint64 busy_nodes;
    gint64 peak_nodes;
    double covered_share;
    double measured_share;
} capacity_tier;

/* Perfectly packed, and with each node running jobs of one size only. */
typedef struct {
    gint64 low;
    gint64 high;
} node_range;

/* All the work on nodes of one shape. */
typedef struct {
    node_shape node;
    capacity_scenario scenario;
    double fit_share;
    double too_large_share;
    double too_wide_share;
    node_range nodes;
    double mean_nodes;
    gint64 peak_nodes;
    gboolean memory_bound;
    double stranded_cores;
    double unused_nodes;
    gint64 large_nodes;
    guint first_large; /* their sizes, in the table of large nodes */
    guint large_sizes;
    double measured_share;
} capacity_what_if;

/* The nodes of one size for jobs that have too much memory for a shape. */
typedef struct {
    node_shape node;
    capacity_scenario scenario;
    gint64 large_node_bytes;
    gint64 nodes;
    double share;
    double measured_share;
} capacity_large;

/* The totals of a partition, month, account or workload. Each table shows some of the fields. */
typedef struct {
    const char *cluster;
    const char *name;
    const char *user;
    const char *directive;
    gint64 cores;
    usage_totals usage;
    byte_seconds freed; /* by following the advice to lower */
    node_shape node;
    double stranded_cores;
    double unused_nodes;
} capacity_group;

typedef struct {
    gint64 since;
    gint64 until;
    gint64 step_s;
    usage_totals usage;
    byte_seconds freed;
    gint64 unsized_jobs;
    gint64 unscheduled_jobs;
    double resized_share;
    double unadvised_share;
    double stand_in_share;
    double unknown_memory_share;
    double mean_cores;
    gint64 busy_cores;
    gint64 buy_per_core_bytes[CAPACITY_SCENARIOS];
} capacity_summary;

typedef enum {
    TABLE_SUMMARY,     /* capacity_summary: one row */
    TABLE_NODES,       /* capacity_what_if: each shape's scenarios in turn */
    TABLE_LARGE,       /* capacity_large */
    TABLE_PERCENTILES, /* capacity_spread: all the work first, then by partition */
    TABLE_CURVES,      /* capacity_point */
    TABLE_LOAD,        /* capacity_level: by capacity_level_row, or empty */
    TABLE_TIMELINE,    /* capacity_step */
    TABLE_TIERS,       /* capacity_tier */
    TABLE_DEFAULTS,    /* capacity_default */
    TABLE_WAITS,       /* capacity_wait */
    TABLE_PARTITIONS,  /* capacity_group, as are the rest: most core-hours first */
    TABLE_MONTHS,      /* oldest first */
    TABLE_ACCOUNTS,    /* most to gain first */
    TABLE_WORKLOADS,   /* likewise, and only the first CAPACITY_WORKLOADS_LISTED */
    CAPACITY_TABLES,
} capacity_table;
extern const char *const capacity_table_words[];

#define CAPACITY_WORKLOADS_LISTED 1000

typedef struct {
    GArray *tables[CAPACITY_TABLES];
    gboolean shapes_given; /* by the caller, rather than by the configured partitions */
    GStringChunk *strings;
} capacity_report;

/* Empty, but for a summary of zeroes. */
capacity_report *capacity_report_new(void);

/* Accepts NULL. */
void capacity_report_free(capacity_report *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(capacity_report, capacity_report_free)

static inline guint capacity_rows(const capacity_report *report, capacity_table table)
{
    return report->tables[table]->len;
}

/* Borrowed until the table grows. */
void *capacity_row(const capacity_report *report, capacity_table table, guint index);

/* Appends a copy of row, whose strings must be the report's own or static. */
void capacity_append(capacity_report *report, capacity_table table, const void *row);

/* A copy of text that the report owns. */
static inline const char *capacity_text(capacity_report *report, const char *text)
{
    return g_string_chunk_insert_const(report->strings, text);
}

static inline capacity_summary *capacity_summary_of(const capacity_report *report)
{
    return capacity_row(report, TABLE_SUMMARY, 0);
}

/* A new column list over the table's rows. */
GArray *capacity_columns_new(capacity_table table);

/* Derived from totals, for one kind of peak; NAN without such peaks. */
double capacity_efficiency(const usage_totals *usage, memory_kind kind);

#endif

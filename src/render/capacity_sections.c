#include "render/capacity_sections.h"

#include <math.h>

#include "render/capacity_words.h"
#include "util/size.h"
#include "util/timestamp.h"

#define HEADINGS(...) static const char *const headings[] = {__VA_ARGS__, NULL}
#define ROW(section, ...) add_row(section, (const char *const[]){__VA_ARGS__})

static const char *const scenario_names[CAPACITY_SCENARIOS] = {"as now", "right-sized"};

typedef struct {
    const capacity_report *report;
    guint most;
    GPtrArray *sections;
} section_list;

static void free_section(gpointer data)
{
    capacity_section *section = data;
    g_string_free(section->note, TRUE);
    g_ptr_array_unref(section->cells);
    g_free(section);
}

static capacity_section *open_section(const section_list *list, capacity_table source,
                                      const char *title, const char *const *headings,
                                      const char *note)
{
    capacity_section *section = g_new(capacity_section, 1);
    *section = (capacity_section){source,
                                  FALSE,
                                  title,
                                  g_string_new(note),
                                  headings,
                                  g_strv_length((char **)headings),
                                  g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(list->sections, section);
    return section;
}

static void add_row(capacity_section *section, const char *const *cells)
{
    for (guint i = 0; i < section->columns; i++)
        g_ptr_array_add(section->cells, g_strdup(cells[i]));
}

/* Returns how many of total things to show, and notes it if that is not all. */
static guint cut_short(capacity_section *section, guint total, guint most, const char *which)
{
    if (total > most)
        g_string_append_printf(section->note, " Shown: %u %s.", most, which);
    return MIN(total, most);
}

static const char *or_none(const char *name)
{
    return *name ? name : "(none)";
}

static label hours_label(byte_seconds amount)
{
    return label_amount(gib_hours(amount));
}

static label measured_label(const usage_totals *usage)
{
    return capacity_share_label(usage_measured_share(usage));
}

static label unused_label(const usage_totals *usage)
{
    return usage_scored(usage) > 0 ? hours_label(usage->unused) : label_amount(NAN);
}

/* "23%", "61% virt", or both. */
static label used_label(const usage_totals *usage)
{
    label resident = label_percent(capacity_efficiency(usage, MEMORY_RESIDENT));
    if (usage->scored[MEMORY_VIRTUAL] == 0)
        return resident;
    gboolean both = usage->scored[MEMORY_RESIDENT] > 0;
    return label_printf("%s%s%s virt", both ? resident.text : "", both ? ", " : "",
                        label_percent(capacity_efficiency(usage, MEMORY_VIRTUAL)).text);
}

label capacity_shape_label(node_shape node)
{
    return label_printf("%" G_GINT64_FORMAT ":%s", node.cores, size_label(node.bytes).text);
}

static label series_label(const capacity_series *series)
{
    static const char *const names[] = {"requested", "advised", "used", "peak"};
    return label_printf("%s%s%s", names[series->measure], series->peak_kind ? ", " : "",
                        memory_kind_words[series->peak_kind]);
}

char *capacity_place_name(const capacity_report *report, const capacity_place *place)
{
    if (!place->is_partition)
        return g_strdup("all");
    for (guint i = 0; i < capacity_rows(report, TABLE_PARTITIONS); i++) {
        const capacity_group *other = capacity_row(report, TABLE_PARTITIONS, i);
        if (!g_str_equal(other->cluster, place->cluster))
            return g_strconcat(or_none(place->cluster), "/", or_none(place->partition), NULL);
    }
    return g_strdup(or_none(place->partition));
}

gboolean capacity_place_is_shown(const capacity_report *report, const capacity_place *place,
                                 guint most)
{
    guint partitions = capacity_rows(report, TABLE_PARTITIONS);
    for (guint i = 0; place->is_partition && partitions > 1 && i < MIN(partitions, most); i++) {
        const capacity_group *row = capacity_row(report, TABLE_PARTITIONS, i);
        if (g_str_equal(row->cluster, place->cluster) && g_str_equal(row->name, place->partition))
            return TRUE;
    }
    return !place->is_partition;
}

label capacity_wait_label(const capacity_wait *wait)
{
    if (wait->up_to_bytes < 0)
        return label_printf("over %s", size_label(wait->above_bytes).text);
    if (wait->above_bytes == 0)
        return label_printf("up to %s", size_label(wait->up_to_bytes).text);
    return label_printf("%s to %s", size_label(wait->above_bytes).text,
                        size_label(wait->up_to_bytes).text);
}

static void add_nodes(const section_list *list)
{
    HEADINGS("Node", "Requests", ">Fits", ">Nodes", ">Peak", "Limit", ">Stranded", ">Large nodes");
    capacity_section *section =
        open_section(list, TABLE_NODES, "Nodes needed", headings,
                     "For the work that fits: the nodes, what runs out first, and the mean cores "
                     "that its memory requests could strand. Large nodes come on top.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_NODES); i++) {
        const capacity_what_if *row = capacity_row(list->report, TABLE_NODES, i);
        ROW(section, capacity_shape_label(row->node).text, scenario_names[row->scenario],
            capacity_share_label(row->fit_share).text, capacity_range_label(row->nodes, "-").text,
            label_count(row->peak_nodes).text, row->memory_bound ? "memory" : "cores",
            label_amount(row->stranded_cores).text, label_count(row->large_nodes).text);
    }
}

static void add_large_nodes(const section_list *list)
{
    HEADINGS("Beside", "Requests", ">Large node", ">Nodes", ">Core-hours");
    capacity_section *section =
        open_section(list, TABLE_LARGE, "Large nodes needed", headings,
                     "For jobs with too much memory for a shape, one job to a node. Each size is "
                     "counted by itself, so larger nodes may cover for smaller ones.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_LARGE); i++) {
        const capacity_large *row = capacity_row(list->report, TABLE_LARGE, i);
        ROW(section, capacity_shape_label(row->node).text, scenario_names[row->scenario],
            size_label(row->large_node_bytes).text, label_count(row->nodes).text,
            capacity_share_label(row->share).text);
    }
}

static void add_load(const section_list *list)
{
    static const char *const names[CAPACITY_LEVELS] = {"requested", "advised", "used, resident",
                                                       "used, virtual", "unused"};
    HEADINGS("Memory", ">Mean", ">95% of time", ">Peak", "Peak began");
    capacity_section *section =
        open_section(list, TABLE_LOAD, "Memory over time", headings,
                     "Requests are those of all jobs; used and unused memory is that of measured "
                     "jobs.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_LOAD); i++) {
        const capacity_level *row = capacity_row(list->report, TABLE_LOAD, i);
        if (row->mean_bytes >= 0)
            ROW(section, names[i], size_label(row->mean_bytes).text,
                size_label(row->busy_bytes).text, size_label(row->peak_bytes).text,
                timestamp_label_minute(row->peak_start).text);
    }
    if (section->cells->len > 0)
        g_string_append_printf(section->note, " The peak is the mean of the busiest %s.",
                               capacity_step_label(capacity_summary_of(list->report)->step_s).text);
}

static void add_spreads(const section_list *list, gboolean per_node)
{
    HEADINGS("~Partition", "Memory", ">Median", ">75%", ">90%", ">95%", ">99%", ">Max", ">Covers");
    capacity_section *section = open_section(
        list, TABLE_PERCENTILES, per_node ? "Peak on the busiest node" : "Memory per core",
        headings,
        "Percentiles, weighted by core-hours. The last column is the share of core-hours for "
        "which the figure is known.");
    section->per_node = per_node;
    cut_short(section, capacity_rows(list->report, TABLE_PARTITIONS), list->most,
              "busiest partitions");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_PERCENTILES); i++) {
        const capacity_spread *row = capacity_row(list->report, TABLE_PERCENTILES, i);
        if ((row->series.measure == MEASURE_NODE_PEAK) != per_node ||
            !capacity_place_is_shown(list->report, &row->series.place, list->most))
            continue;
        g_autofree char *place = capacity_place_name(list->report, &row->series.place);
        ROW(section, place, series_label(&row->series).text, size_label(row->bytes[P50]).text,
            size_label(row->bytes[P75]).text, size_label(row->bytes[P90]).text,
            size_label(row->bytes[P95]).text, size_label(row->bytes[P99]).text,
            size_label(row->bytes[P100]).text, capacity_share_label(row->covered_share).text);
    }
}

static void add_tiers(const section_list *list)
{
    HEADINGS("Peak on one node", "Kind", ">Jobs", ">Core-hours", ">Nodes", ">At peak");
    capacity_section *section =
        open_section(list, TABLE_TIERS, "Large peaks", headings,
                     "Jobs whose peak on one node was this large, and the nodes that would hold "
                     "them, one each, 95% of the time and at the busiest.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_TIERS); i++) {
        const capacity_tier *row = capacity_row(list->report, TABLE_TIERS, i);
        ROW(section, label_printf("over %s", size_label(row->above_bytes).text).text,
            memory_kind_words[row->peak_kind], label_count(row->jobs).text,
            capacity_share_label(row->share).text, label_count(row->busy_nodes).text,
            label_count(row->peak_nodes).text);
    }
}

static void add_defaults(const section_list *list)
{
    HEADINGS("~Partition", "Peaks", ">For 90%", ">For 95%", ">Jobs", ">Of all jobs");
    capacity_section *section = open_section(
        list, TABLE_DEFAULTS, "Default memory per core", headings,
        "A round request that would have been enough for that share of measured jobs.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_DEFAULTS); i++) {
        const capacity_default *row = capacity_row(list->report, TABLE_DEFAULTS, i);
        if (!capacity_place_is_shown(list->report, &row->place, list->most))
            continue;
        g_autofree char *place = capacity_place_name(list->report, &row->place);
        ROW(section, place, memory_kind_words[row->peak_kind],
            size_label_exact(row->default_90_bytes).text,
            size_label_exact(row->default_95_bytes).text, label_count(row->jobs).text,
            capacity_share_label(row->job_share).text);
    }
}

static void add_waits(const section_list *list)
{
    HEADINGS("Request", "Per", ">Jobs", ">Median wait", ">90% within", ">Measured");
    capacity_section *section =
        open_section(list, TABLE_WAITS, "Queue wait by request", headings,
                     "From submission to start, so holds and dependencies count too.");
    for (guint i = 0; i < capacity_rows(list->report, TABLE_WAITS); i++) {
        const capacity_wait *row = capacity_row(list->report, TABLE_WAITS, i);
        ROW(section, capacity_wait_label(row).text, row->basis == WAIT_BY_CORE ? "core" : "job",
            label_count(row->jobs).text, duration_label(row->median_s).text,
            duration_label(row->p90_s).text, capacity_share_label(row->measured_share).text);
    }
}

static void add_partitions(const section_list *list)
{
    HEADINGS("~Partition", ">Core-hours", ">Measured", ">Used", ">Unused nodes", ">Stranded cores");
    capacity_section *section =
        open_section(list, TABLE_PARTITIONS, "Partitions", headings,
                     "The last two columns are means, on the nodes configured for each.");
    guint total = capacity_rows(list->report, TABLE_PARTITIONS);
    guint shown = cut_short(section, total, list->most, "busiest");
    for (guint i = 0; i < shown; i++) {
        const capacity_group *row = capacity_row(list->report, TABLE_PARTITIONS, i);
        if (total == 1 && !node_is_known(row->node))
            return;
        g_autofree char *place =
            capacity_place_name(list->report, &(capacity_place){TRUE, row->cluster, row->name});
        ROW(section, place, label_amount(row->usage.core_s / (double)HOUR_S).text,
            measured_label(&row->usage).text, used_label(&row->usage).text,
            label_amount(row->unused_nodes).text, label_amount(row->stranded_cores).text);
    }
}

static void add_months(const section_list *list)
{
    HEADINGS("Month", ">Core-hours", ">Measured", ">Held", ">Unused", ">Used", ">Killed");
    capacity_section *section =
        open_section(list, TABLE_MONTHS, "Monthly trend", headings,
                     "Held and unused memory is in GiB-hours. The first and last months may be "
                     "incomplete.");
    guint total = capacity_rows(list->report, TABLE_MONTHS);
    for (guint i = total - cut_short(section, total, CAPACITY_MONTHS_SHOWN, "latest"); i < total;
         i++) {
        const capacity_group *row = capacity_row(list->report, TABLE_MONTHS, i);
        const usage_totals *usage = &row->usage;
        ROW(section, or_none(row->name),
            label_amount(usage->core_s > 0 ? usage->core_s / (double)HOUR_S : NAN).text,
            measured_label(usage).text,
            usage->requested > 0 ? hours_label(usage->requested).text : "-",
            unused_label(usage).text, used_label(usage).text, label_count(usage->killed_jobs).text);
    }
}

static void add_accounts(const section_list *list)
{
    HEADINGS("~Account", ">Advice frees", ">Unused", ">Used", ">Jobs", ">Measured");
    capacity_section *section = open_section(list, TABLE_ACCOUNTS, "Accounts with most to gain",
                                             headings, "Amounts are in GiB-hours.");
    guint total = capacity_rows(list->report, TABLE_ACCOUNTS);
    guint shown = cut_short(section, total, list->most, "accounts");
    for (guint i = 0; i < shown; i++) {
        const capacity_group *row = capacity_row(list->report, TABLE_ACCOUNTS, i);
        if (row->usage.unused > 0 && (total > 1 || *row->name))
            ROW(section, or_none(row->name), hours_label(row->freed).text,
                unused_label(&row->usage).text, used_label(&row->usage).text,
                label_count(row->usage.jobs).text, measured_label(&row->usage).text);
    }
}

static void add_workloads(const section_list *list)
{
    HEADINGS("~User", "~Workload", ">Frees", ">Used", ">Measured", "~Ask for");
    capacity_section *section =
        open_section(list, TABLE_WORKLOADS, "Workloads with most to gain", headings,
                     "The GiB-hours that the advice would have freed.");
    guint shown =
        cut_short(section, capacity_rows(list->report, TABLE_WORKLOADS), list->most, "workloads");
    for (guint i = 0; i < shown; i++) {
        const capacity_group *row = capacity_row(list->report, TABLE_WORKLOADS, i);
        ROW(section, or_none(row->user), or_none(row->name), hours_label(row->freed).text,
            used_label(&row->usage).text, measured_label(&row->usage).text, row->directive);
    }
}

GPtrArray *capacity_sections(const capacity_report *report, guint most)
{
    section_list list = {report, most, g_ptr_array_new_with_free_func(free_section)};
    add_load(&list);
    add_nodes(&list);
    add_large_nodes(&list);
    add_spreads(&list, FALSE);
    add_spreads(&list, TRUE);
    add_tiers(&list);
    add_defaults(&list);
    add_waits(&list);
    add_partitions(&list);
    add_months(&list);
    add_accounts(&list);
    add_workloads(&list);

    double measured = usage_measured_share(&capacity_summary_of(report)->usage);
    for (guint i = list.sections->len; i-- > 0;) {
        capacity_section *section = list.sections->pdata[i];
        if (section->cells->len == 0)
            g_ptr_array_remove_index(list.sections, i);
        else if (!g_strv_contains(section->headings, ">Measured") &&
                 !g_strv_contains(section->headings, ">Covers"))
            g_string_append_printf(section->note, " %s", capacity_measured_label(measured).text);
    }
    return list.sections;
}

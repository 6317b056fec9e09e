#include "render/capacity_words.h"

#include <math.h>

#include "util/size.h"
#include "util/timestamp.h"

#define SHAPES_IN_WORDS 3
#define WELL_MEASURED_SHARE 0.75
#define TELLING_PERIOD_S (28 * DAY_S)

label capacity_share_label(double share)
{
    return share >= 0.995 && share < 1 ? label_printf(">99%%") : label_percent(share);
}

label capacity_range_label(node_range nodes, const char *between)
{
    if (nodes.low == nodes.high)
        return label_count(nodes.low);
    return label_printf("%s%s%s", label_count(nodes.low).text, between,
                        label_count(nodes.high).text);
}

label capacity_step_label(gint64 seconds)
{
    static const struct {
        gint64 seconds;
        const char *name;
    } units[] = {{DAY_S, "day"}, {HOUR_S, "hour"}, {MINUTE_S, "minute"}, {1, "second"}};
    size_t unit = 0;
    while (seconds % units[unit].seconds != 0)
        unit++;
    gint64 count = seconds / units[unit].seconds;
    return count == 1 ? label_printf("%s", units[unit].name)
                      : label_plural(count, units[unit].name);
}

label capacity_measured_label(double share)
{
    if (isnan(share))
        return label_printf("The core-hours are unknown.");
    return label_printf("Peaks were measured for %s of core-hours.",
                        capacity_share_label(share).text);
}

const capacity_spread *capacity_site_spread(const capacity_report *report, capacity_measure measure,
                                            memory_kind kind)
{
    for (guint i = 0; i < capacity_rows(report, TABLE_PERCENTILES); i++) {
        const capacity_spread *row = capacity_row(report, TABLE_PERCENTILES, i);
        if (!row->series.place.is_partition && row->series.measure == measure &&
            row->series.peak_kind == kind)
            return row;
    }
    return NULL;
}

char *capacity_heading(const capacity_report *report, const job_query *query)
{
    const capacity_summary *summary = capacity_summary_of(report);
    const char *selection[][2] = {{"of user", query->user},
                                  {"of account", query->account},
                                  {"in partition", query->partition},
                                  {"on", query->cluster}};
    GString *text = g_string_new(label_plural(summary->usage.jobs, "job").text);
    for (size_t i = 0; i < G_N_ELEMENTS(selection); i++)
        if (selection[i][1])
            g_string_append_printf(text, " %s %s", selection[i][0], selection[i][1]);
    if (summary->since >= 0)
        g_string_append_printf(text, ", %s",
                               timestamp_label_range(summary->since, summary->until - 1).text);
    if (summary->usage.core_s > 0)
        g_string_append_printf(text, ": %s core-hours, %s measured",
                               label_amount(summary->usage.core_s / (double)HOUR_S).text,
                               capacity_share_label(usage_measured_share(&summary->usage)).text);
    return g_string_free(text, FALSE);
}

/* Appends to a paragraph. */
#define say g_string_append_printf

/* Moves the paragraph, unless it is empty, to the list. */
static void end_paragraph(GPtrArray *list, GString *text)
{
    if (text->len > 0)
        g_ptr_array_add(list, g_strstrip(g_strdup(text->str)));
    g_string_truncate(text, 0);
}

static void say_memory_to_buy(GString *text, const capacity_summary *summary)
{
    const gint64 *per_core = summary->buy_per_core_bytes;
    if (per_core[AS_REQUESTED] < 0) {
        say(text, "The memory to buy cannot be given: no job has its cores, its run time and "
                  "either a request or a measured peak.");
        return;
    }
    say(text, "To hold this load %d%% of the time takes %s with %s of memory per core, %s in all",
        CAPACITY_BUSY_PERCENT, label_plural(summary->busy_cores, "core").text,
        size_label(per_core[AS_REQUESTED]).text,
        size_label(size_times(per_core[AS_REQUESTED], summary->busy_cores)).text);
    if (summary->resized_share > 0)
        say(text,
            ", as jobs request it now. If every user followed the advice (\"right-sized\"), it "
            "would take %s "
            "per core, %s in all.",
            size_label(per_core[AS_ADVISED]).text,
            size_label(size_times(per_core[AS_ADVISED], summary->busy_cores)).text);
    else
        say(text, ". The records support no advice that would change this.");
}

static void say_nodes(GString *text, const capacity_report *report, const capacity_what_if *plan)
{
    const char *plural = plan->nodes.high == 1 ? "" : "s";
    if (plan->fit_share == 1)
        say(text, "all the work fits, on %s node%s", capacity_range_label(plan->nodes, " to ").text,
            plural);
    else if (plan->fit_share > 0)
        say(text, "%s of the work fits, on %s node%s", capacity_share_label(plan->fit_share).text,
            capacity_range_label(plan->nodes, " to ").text, plural);
    else
        say(text, "none of the work fits");
    if (plan->large_sizes > 0)
        say(text, "; %s needs larger ones: ", capacity_share_label(plan->too_large_share).text);
    for (guint i = 0; i < plan->large_sizes; i++) {
        const capacity_large *large = capacity_row(report, TABLE_LARGE, plan->first_large + i);
        const char *joint = i == 0 ? "" : i + 1 < plan->large_sizes ? ", " : " and ";
        say(text, "%s%s of %s", joint, label_count(large->nodes).text,
            size_label(large->large_node_bytes).text);
    }
    say(text, ". ");
}

/* Whether the scenarios differ in no more than the number of ordinary nodes. */
static gboolean fit_alike(const capacity_report *report, const capacity_what_if *plans)
{
    const capacity_what_if *advised = &plans[AS_ADVISED];
    gboolean alike = plans->fit_share == advised->fit_share && plans->fit_share > 0 &&
                     plans->large_sizes == advised->large_sizes;
    for (guint i = 0; alike && i < plans->large_sizes; i++) {
        const capacity_large *a = capacity_row(report, TABLE_LARGE, plans->first_large + i);
        const capacity_large *b = capacity_row(report, TABLE_LARGE, advised->first_large + i);
        alike = a->nodes == b->nodes && a->large_node_bytes == b->large_node_bytes;
    }
    return alike;
}

static void say_shape(GString *text, const capacity_report *report, guint shape)
{
    const capacity_what_if *plans = capacity_row(report, TABLE_NODES, shape * CAPACITY_SCENARIOS);
    say(text, "With nodes of %s and %s, ", label_plural(plans->node.cores, "core").text,
        size_label(plans->node.bytes).text);
    say_nodes(text, report, &plans[AS_REQUESTED]);
    if (capacity_summary_of(report)->resized_share > 0) {
        say(text, "Right-sized, ");
        node_range nodes = plans[AS_ADVISED].nodes;
        if (!fit_alike(report, plans))
            say_nodes(text, report, &plans[AS_ADVISED]);
        else if (nodes.low == plans->nodes.low && nodes.high == plans->nodes.high)
            say(text, "it takes the same. ");
        else
            say(text, "it takes %s%s. ", capacity_range_label(nodes, " to ").text,
                plans->large_sizes > 0 ? " and the same larger ones" : "");
    }
    if (shape == 0 && plans->nodes.low < plans->nodes.high)
        say(text, "The lower counts need perfect packing. ");
    if (plans->too_wide_share > 0)
        say(text, "Not provided for: the %s that ran on one node with more cores than these have.",
            capacity_share_label(plans->too_wide_share).text);
}

static void say_use(GString *text, const capacity_report *report)
{
    const usage_totals *usage = &capacity_summary_of(report)->usage;
    label resident = label_percent(capacity_efficiency(usage, MEMORY_RESIDENT));
    label virtual = label_percent(capacity_efficiency(usage, MEMORY_VIRTUAL));
    if (usage_scored(usage) == 0) {
        say(text, "Unused memory cannot be given: no job has both a request and a measured peak.");
        return;
    }
    if (usage->scored[MEMORY_RESIDENT] > 0)
        say(text, "At their resident peaks, jobs used %s of the memory they held. ", resident.text);
    if (usage->scored[MEMORY_VIRTUAL] > 0)
        say(text,
            "Jobs measured by virtual size, which overstates use, reached %s of the memory they "
            "held. ",
            virtual.text);
    if (capacity_rows(report, TABLE_LOAD) == 0)
        return;
    const capacity_level *unused = capacity_row(report, TABLE_LOAD, LEVEL_UNUSED);
    if (unused->mean_bytes <= 0)
        return;
    say(text, "On average at least %s stood unused", size_label(unused->mean_bytes).text);
    if (capacity_rows(report, TABLE_NODES) == 0) {
        say(text, ".");
        return;
    }
    const capacity_what_if *plan = capacity_row(report, TABLE_NODES, 0);
    say(text, ", the memory of %s nodes of %s.", label_amount(plan->unused_nodes).text,
        size_label(plan->node.bytes).text);
    if (plan->stranded_cores >= 0.5)
        say(text, " On such nodes, memory requests would keep up to %s idle.",
            label_plural(llround(plan->stranded_cores), "core").text);
}

static void say_node_peaks(GString *text, const capacity_report *report)
{
    for (memory_kind kind = MEMORY_RESIDENT; kind <= MEMORY_VIRTUAL; kind++) {
        const capacity_spread *peaks = capacity_site_spread(report, MEASURE_NODE_PEAK, kind);
        if (peaks)
            say(text,
                "The largest %s peak on one node was %s; 95%% of the work with such a peak "
                "stayed within %s. ",
                memory_kind_words[kind], size_label(peaks->bytes[P100]).text,
                size_label(peaks->bytes[P95]).text);
    }
}

static void say_defaults(GString *text, const capacity_report *report)
{
    for (guint i = 0; i < capacity_rows(report, TABLE_DEFAULTS); i++) {
        const capacity_default *row = capacity_row(report, TABLE_DEFAULTS, i);
        if (!row->place.is_partition)
            say(text,
                "A default of %s per core would cover the %s peaks of 90%% of measured jobs, "
                "and %s those of 95%%. ",
                size_label_exact(row->default_90_bytes).text, memory_kind_words[row->peak_kind],
                size_label_exact(row->default_95_bytes).text);
    }
}

static void say_trust(GString *text, const capacity_summary *summary)
{
    if (summary->buy_per_core_bytes[AS_REQUESTED] < 0)
        return;
    gint64 period_s = summary->until - summary->since;
    double measured = usage_measured_share(&summary->usage);
    say(text,
        "This sizes the work that ran in %s%s, with no allowance for growth, for jobs left "
        "waiting or for the system's own memory. ",
        period_s < TELLING_PERIOD_S ? "only " : "", duration_label(period_s).text);
    if (measured < WELL_MEASURED_SHARE)
        say(text, "Only %s of it was measured, so right-sizing may save more than shown. ",
            label_percent(measured).text);
    if (summary->stand_in_share + summary->unknown_memory_share > 1 - WELL_MEASURED_SHARE)
        say(text, "No memory request is recorded for %s of it; see the assumptions. ",
            capacity_share_label(summary->stand_in_share + summary->unknown_memory_share).text);
    if (summary->unadvised_share > 0)
        say(text,
            "There are too many workloads to advise them all: %s of the work keeps its "
            "requests for that reason.",
            capacity_share_label(summary->unadvised_share).text);
}

GPtrArray *capacity_conclusions(const capacity_report *report)
{
    const capacity_summary *summary = capacity_summary_of(report);
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    if (summary->usage.jobs == 0)
        return list;
    say_memory_to_buy(text, summary);
    end_paragraph(list, text);

    guint shapes = capacity_rows(report, TABLE_NODES) / CAPACITY_SCENARIOS;
    for (guint i = 0; i < MIN(shapes, report->shapes_given ? SHAPES_IN_WORDS : 1); i++) {
        say_shape(text, report, i);
        end_paragraph(list, text);
    }
    if (shapes == 0 && summary->buy_per_core_bytes[AS_REQUESTED] >= 0)
        say(text, "Node counts, stranded cores and unused memory in nodes need a node size: give "
                  "--node CORES:MEMORY, or configure node_cores and node_memory.");
    end_paragraph(list, text);

    say_use(text, report);
    end_paragraph(list, text);
    say_node_peaks(text, report);
    end_paragraph(list, text);
    say_defaults(text, report);
    end_paragraph(list, text);
    say_trust(text, summary);
    end_paragraph(list, text);
    return list;
}

static void say_gaps(GString *text, const capacity_summary *summary)
{
    if (summary->stand_in_share > 0)
        say(text, "Jobs with no request (%s of core-hours) are sized at their peak. ",
            capacity_share_label(summary->stand_in_share).text);
    if (summary->unknown_memory_share > 0)
        say(text,
            "Jobs with neither request nor peak (%s of core-hours) are taken to need their "
            "cores' share of memory. ",
            capacity_share_label(summary->unknown_memory_share).text);
    if (summary->unsized_jobs > 0)
        say(text, "Left out of sizing for want of a core count or times: %s. ",
            label_plural(summary->unsized_jobs, "job").text);
    if (summary->unscheduled_jobs > 0)
        say(text, "Requests count as held, though for %s the scheduler set nothing aside. ",
            label_plural(summary->unscheduled_jobs, "job").text);
    if (summary->usage.bounded_jobs > 0)
        say(text,
            "For %s the peak is an upper bound; those on several nodes are taken to be spread "
            "evenly. ",
            label_plural(summary->usage.bounded_jobs, "job").text);
    if (summary->usage.killed_jobs > 0)
        say(text, "Peaks and defaults leave out %s killed for memory, whose need is unknown.",
            label_plural(summary->usage.killed_jobs, "job").text);
}

GPtrArray *capacity_assumptions(const capacity_report *report)
{
    const capacity_summary *summary = capacity_summary_of(report);
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    if (summary->usage.jobs == 0)
        return list;
    if (summary->step_s > 0)
        say(text,
            "Jobs run when and for as long as they did, on cores of the same speed. The load "
            "is averaged over each %s. Sizes hold it %d%% of the time, and never less than "
            "its mean. Jobs that had not ended are missing, so the period's end reads low.",
            capacity_step_label(summary->step_s).text, CAPACITY_BUSY_PERCENT);
    end_paragraph(list, text);
    if (capacity_rows(report, TABLE_NODES) > 0)
        say(text, "Each shape takes all the work; GPUs and other features are ignored. A job keeps "
                  "its nodes, with its memory spread evenly, and takes more only if it was not on "
                  "one node and its cores need them. The lower node count packs jobs perfectly; "
                  "the higher puts only jobs of one size on a node. Both hold the widest job.");
    end_paragraph(list, text);
    say(text, "Right-sized means that each run takes the advice that its workload gets now, or "
              "keeps its request if there is none. A job counts as using its peak throughout. "
              "Percentiles are exact for round sizes, and otherwise less than 0.8%% high.");
    end_paragraph(list, text);
    say_gaps(text, summary);
    end_paragraph(list, text);
    return list;
}

#include "render/capacity_charts.h"

#include <math.h>

#include "render/capacity_words.h"
#include "render/chart.h"
#include "render/report_view.h"
#include "util/size.h"

#define WIDE 780
#define NARROW 380
#define TALL 260
#define SHORT 210
#define TICK_ROOM 56
#define MOST_POINTS 360 /* in a line over time */

/* Lines are drawn in the order of capacity_level_row. */
#define LINES LEVEL_UNUSED
static const char *const line_styles[LINES] = {"requested", "advised", "resident", "virtual"};
static const char *const line_names[LINES] = {"Requested", "Advised", "Peak use, resident",
                                              "Peak use, virtual"};

typedef struct {
    const capacity_report *report;
    json_object *figures;
    json_object *legend;
    guint lines_explained; /* a bit for each */
} chart_set;

static void add_figure(chart_set *set, chart *figure, const char *caption, gboolean narrow)
{
    json_object *view = json_object_new_object();
    g_autofree char *svg = chart_finish(figure);
    json_object_object_add(view, "svg", json_object_new_string(svg));
    view_set(view, "caption", caption);
    view_set_flag(view, "narrow", narrow);
    json_object_array_add(set->figures, view);
}

static void explain(chart_set *set, const char *style, const char *name, gboolean bar)
{
    json_object *view = json_object_new_object();
    view_set(view, "style", style);
    view_set(view, "name", name);
    view_set_flag(view, "bar", bar);
    json_object_array_add(set->legend, view);
}

static void draw_line(chart_set *set, chart *figure, int line, const GArray *points)
{
    chart_add_steps(figure, line_styles[line], (const chart_point *)points->data, points->len);
    if (!(set->lines_explained & 1U << line))
        explain(set, line_styles[line], line_names[line], FALSE);
    set->lines_explained |= 1U << line;
}

static void add_point(GArray *points, double x, double y)
{
    g_array_append_vals(points, &(chart_point){x, y}, 1);
}

static gint64 step_bytes(const capacity_step *step, int line)
{
    const gint64 bytes[LINES] = {step->held_bytes[AS_REQUESTED], step->held_bytes[AS_ADVISED],
                                 step->used_bytes[MEMORY_RESIDENT],
                                 step->used_bytes[MEMORY_VIRTUAL]};
    return bytes[line];
}

/* Each point is the highest of stride steps, so that the peak is on the chart. */
static GArray *load_points(const capacity_report *report, int line, guint stride, gint64 unit)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(chart_point));
    const capacity_step *steps = capacity_row(report, TABLE_TIMELINE, 0);
    guint count = capacity_rows(report, TABLE_TIMELINE);
    for (guint first = 0; first < count; first += stride) {
        gint64 highest = UNKNOWN;
        for (guint i = first; i < MIN(first + stride, count); i++)
            highest = MAX(highest, step_bytes(&steps[i], line));
        add_point(points, (double)steps[first].start,
                  highest < 0 ? NAN : (double)highest / (double)unit);
    }
    add_point(points, (double)capacity_summary_of(report)->until, NAN);
    return points;
}

static void chart_load(chart_set *set)
{
    const capacity_summary *summary = capacity_summary_of(set->report);
    const capacity_level *levels = capacity_row(set->report, TABLE_LOAD, 0);
    gint64 most = 0;
    for (int line = 0; line < LINES; line++)
        most = MAX(most, levels[line].peak_bytes);
    gint64 unit = most >= 2 * TIB ? TIB : most >= 2 * GIB ? GIB : MIB;
    const char *unit_name = unit == TIB ? "TiB" : unit == GIB ? "GiB" : "MiB";
    chart_axis x = chart_axis_of_times(summary->since, summary->until);
    chart_axis y =
        chart_axis_from_zero(label_printf("Memory (%s)", unit_name), (double)most / (double)unit);
    chart *figure = chart_new(WIDE, TALL, "Memory requested, advised and used over time", &x, &y);

    guint stride = (guint)divide_up(capacity_rows(set->report, TABLE_TIMELINE), MOST_POINTS);
    for (int line = 0; line < LINES; line++) {
        if (levels[line].peak_bytes < 0)
            continue;
        g_autoptr(GArray) points = load_points(set->report, line, stride, unit);
        draw_line(set, figure, line, points);
    }
    label step = capacity_step_label(summary->step_s);
    g_autofree char *caption =
        stride == 1 ? g_strdup_printf("The mean of each %s", step.text)
                    : g_strdup_printf("The busiest %s in every %s", step.text,
                                      capacity_step_label(summary->step_s * stride).text);
    add_figure(set, figure, caption, FALSE);
}

static int line_of(const capacity_series *series)
{
    if (series->peak_kind != MEMORY_UNKNOWN)
        return series->peak_kind == MEMORY_VIRTUAL ? LEVEL_VIRTUAL : LEVEL_RESIDENT;
    return series->measure == MEASURE_ADVISED ? LEVEL_ADVISED : LEVEL_REQUESTED;
}

static void draw_curve(chart_set *set, chart *figure, const capacity_spread *row,
                       const chart_axis *x)
{
    const capacity_point *curve = capacity_row(set->report, TABLE_CURVES, row->first_point);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(chart_point));
    add_point(points, x->low, 0);
    for (guint i = 0; i < row->points; i++)
        add_point(points, log2((double)curve[i].bytes), curve[i].share * 100);
    add_point(points, x->high, NAN);
    draw_line(set, figure, line_of(&row->series), points);
}

/* rows are those of one place. */
static void chart_curves(chart_set *set, const GPtrArray *rows, const chart_axis *x)
{
    const capacity_place *place = &((const capacity_spread *)rows->pdata[0])->series.place;
    chart_axis y = chart_axis_from_zero(label_printf("Core-hours within (%%)"), 100);
    chart *figure =
        chart_new(place->is_partition ? NARROW : WIDE, place->is_partition ? SHORT : TALL,
                  "Cumulative share of core-hours by size", x, &y);
    for (guint i = 0; i < rows->len; i++)
        draw_curve(set, figure, rows->pdata[i], x);
    g_autofree char *name = capacity_place_name(set->report, place);
    g_autofree char *caption =
        g_strdup_printf("%s: %s measured", place->is_partition ? name : "All work",
                        capacity_share_label(place->measured_share).text);
    add_figure(set, figure, caption, place->is_partition);
}

static gboolean same_place(const capacity_spread *a, const capacity_spread *b)
{
    return g_strcmp0(a->series.place.cluster, b->series.place.cluster) == 0 &&
           g_strcmp0(a->series.place.partition, b->series.place.partition) == 0;
}

static void chart_spreads(chart_set *set, gboolean per_node, guint most_partitions)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    gint64 least = G_MAXINT64;
    gint64 most = 0;
    for (guint i = 0; i < capacity_rows(set->report, TABLE_PERCENTILES); i++) {
        capacity_spread *row = capacity_row(set->report, TABLE_PERCENTILES, i);
        if ((row->series.measure == MEASURE_NODE_PEAK) != per_node ||
            !capacity_place_is_shown(set->report, &row->series.place, most_partitions))
            continue;
        const capacity_point *first = capacity_row(set->report, TABLE_CURVES, row->first_point);
        least = MIN(least, first->bytes);
        most = MAX(most, row->bytes[P100]);
        g_ptr_array_add(shown, row);
    }
    label title =
        label_printf("%s (bytes, log scale)", per_node ? "Peak on one node" : "Memory per core");
    chart_axis wide = chart_axis_of_sizes(title, least, most, WIDE / TICK_ROOM);
    chart_axis narrow = chart_axis_of_sizes(title, least, most, NARROW / TICK_ROOM);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < shown->len; i++) {
        g_ptr_array_add(rows, shown->pdata[i]);
        if (i + 1 == shown->len || !same_place(shown->pdata[i], shown->pdata[i + 1])) {
            const capacity_spread *row = shown->pdata[i];
            chart_curves(set, rows, row->series.place.is_partition ? &narrow : &wide);
            g_ptr_array_set_size(rows, 0);
        }
    }
}

/* Bars in pairs. A pale one, if it has a name, stands behind each. */
typedef struct {
    const char *caption;
    const char *styles[2];
    const char *names[2];
    const char *pale_name;
    chart_axis x;
    chart_axis y; /* just a title, unless it is not linear */
    double values[CHART_TICK_LIMIT][2];
    double pale_values[CHART_TICK_LIMIT][2];
} bar_pairs;

static void chart_bars(chart_set *set, const bar_pairs *bars)
{
    double most = 0;
    gboolean any[2] = {FALSE, FALSE};
    for (int i = 0; i < bars->x.count * 2; i++) {
        most = fmax(most, fmax(bars->values[i / 2][i % 2], bars->pale_values[i / 2][i % 2]));
        any[i % 2] |= !isnan(bars->values[i / 2][i % 2]);
    }
    if (!any[0] && !any[1])
        return;
    chart_axis y = bars->y.count > 0 ? bars->y : chart_axis_from_zero(bars->y.title, most);
    chart *figure = chart_new(WIDE, bars->y.count > 0 ? TALL : SHORT, bars->caption, &bars->x, &y);
    for (int side = 0; side < 2; side++) {
        if (!any[side])
            continue;
        int place = side && any[0];
        label pale = label_printf("%s pale", bars->styles[side]);
        for (int i = 0; i < bars->x.count; i++) {
            if (bars->pale_name)
                chart_add_bar(figure, pale.text, i, place, 2, bars->pale_values[i][side]);
            chart_add_bar(figure, bars->styles[side], i, place, any[0] + any[1],
                          bars->values[i][side]);
        }
        explain(set, bars->styles[side], bars->names[side], TRUE);
    }
    if (bars->pale_name)
        explain(set, "first pale", bars->pale_name, TRUE);
    add_figure(set, figure, bars->caption, FALSE);
}

static void chart_nodes(chart_set *set)
{
    bar_pairs bars = {"Nodes to buy with each shape, large ones included",
                      {"requested", "advised"},
                      {"As requested", "Right-sized"},
                      "More if jobs pack poorly",
                      chart_axis_of_categories(label_printf("Node shape (cores:memory)")),
                      {label_printf("Nodes")}};
    for (guint i = 0; i < capacity_rows(set->report, TABLE_NODES); i++) {
        const capacity_what_if *row = capacity_row(set->report, TABLE_NODES, i);
        if (row->scenario == AS_REQUESTED)
            chart_axis_add_category(&bars.x, capacity_shape_label(row->node));
        bars.values[bars.x.count - 1][row->scenario] = (double)(row->nodes.low + row->large_nodes);
        bars.pale_values[bars.x.count - 1][row->scenario] =
            (double)(row->nodes.high + row->large_nodes);
    }
    chart_bars(set, &bars);
}

static void chart_waits(chart_set *set)
{
    const capacity_wait *rows = capacity_row(set->report, TABLE_WAITS, 0);
    guint count = 0;
    gint64 longest_s = 0;
    for (; count < capacity_rows(set->report, TABLE_WAITS) && rows[count].basis == WAIT_BY_CORE;
         count++)
        longest_s = MAX(longest_s, rows[count].p90_s);
    bar_pairs bars = {"Wait by memory per core",
                      {"first", "second"},
                      {"Median", "90% of jobs within"},
                      NULL,
                      chart_axis_of_categories(label_printf("Memory requested per core (bytes)")),
                      chart_axis_of_durations(label_printf("Wait (log scale)"), longest_s)};
    for (guint i = 0; i < count; i++) {
        chart_axis_add_category(&bars.x, capacity_wait_label(&rows[i]));
        bars.values[i][0] = log1p((double)rows[i].median_s);
        bars.values[i][1] = log1p((double)rows[i].p90_s);
    }
    chart_bars(set, &bars);
}

static void chart_months(chart_set *set)
{
    bar_pairs bars = {"Peak use as a share of the memory that measured jobs held",
                      {line_styles[LEVEL_RESIDENT], line_styles[LEVEL_VIRTUAL]},
                      {line_names[LEVEL_RESIDENT], line_names[LEVEL_VIRTUAL]},
                      NULL,
                      chart_axis_of_categories(label_printf("Month")),
                      {label_printf("Used (%%)")}};
    guint count = capacity_rows(set->report, TABLE_MONTHS);
    for (guint i = count - MIN(count, CAPACITY_MONTHS_SHOWN); count > 1 && i < count; i++) {
        const capacity_group *row = capacity_row(set->report, TABLE_MONTHS, i);
        bars.values[bars.x.count][0] = 100 * capacity_efficiency(&row->usage, MEMORY_RESIDENT);
        bars.values[bars.x.count][1] = 100 * capacity_efficiency(&row->usage, MEMORY_VIRTUAL);
        chart_axis_add_category(&bars.x, label_printf("%s", row->name));
    }
    chart_bars(set, &bars);
}

void capacity_add_charts(json_object *view, const capacity_report *report,
                         const capacity_section *section, guint most)
{
    chart_set set = {report, view_add_list(view, "figures"), view_add_list(view, "legend")};
    if (section->source == TABLE_LOAD)
        chart_load(&set);
    else if (section->source == TABLE_NODES)
        chart_nodes(&set);
    else if (section->source == TABLE_PERCENTILES)
        chart_spreads(&set, section->per_node, section->per_node ? 0 : most);
    else if (section->source == TABLE_WAITS)
        chart_waits(&set);
    else if (section->source == TABLE_MONTHS)
        chart_months(&set);
}

/* memreport capacity: the planner's report. */
#include "analysis/capacity/capacity.h"
#include "cli/commands.h"
#include "cli/empty.h"
#include "cli/read.h"
#include "render/capacity_output.h"
#include "render/report_text.h"
#include "util/error.h"
#include "util/size.h"

#define ROWS_SHOWN 8

static char **nodes;
static char *table_name;
static int top = ROWS_SHOWN;

static const GOptionEntry options[] = {
    {"node", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &nodes,
     "Try nodes of this shape, such as 128:256G; repeatable", "CORES:MEMORY"},
    {"table", 't', 0, G_OPTION_ARG_FILENAME, &table_name, "Write one table, as CSV or JSON",
     "NAME"},
    {"top", 'n', 0, G_OPTION_ARG_INT, &top, "Show N partitions, accounts and workloads; 0 is all",
     "N"},
    {NULL},
};

/* The memory needs its unit: sites write megabytes bare, and planners gigabytes. */
static gboolean parse_shape(const char *text, node_shape *shape)
{
    span memory = span_of(text);
    span cores;
    if (!span_next(&memory, ':', &cores) || !memory.text)
        return FALSE;
    memory = span_trim(memory);
    return span_to_integer(span_trim(cores), COUNT_LIMIT, &shape->cores) && shape->cores > 0 &&
           size_parse(memory, 1, &shape->bytes) && shape->bytes >= MIB &&
           g_ascii_isalpha(memory.text[memory.length - 1]);
}

static gboolean add_shapes(capacity_study *study, GError **error)
{
    for (char **text = nodes; text && *text; text++) {
        node_shape shape;
        if (!parse_shape(*text, &shape))
            return error_usage(
                error,
                "--node: expected cores and memory with its unit, such as 128:256G, found "
                "\"%s\"",
                *text);
        if (!capacity_add_shape(study, shape))
            return error_usage(error, "--node: at most %d shapes can be tried at once",
                               CAPACITY_SHAPE_LIMIT);
    }
    return TRUE;
}

/* Sets table to the one to write, or to -1 for the whole report. */
static gboolean choose_table(cli_context *context, int *table, GError **error)
{
    if (!table_name) {
        *table = context->format == FORMAT_CSV ? TABLE_PERCENTILES : -1;
        return TRUE;
    }
    if (context->format == FORMAT_HTML)
        return error_usage(error, "--table writes CSV or JSON, not HTML");
    if (context->format == FORMAT_TEXT)
        context->format = FORMAT_CSV;
    *table = span_find_word(span_of(table_name), capacity_table_words);
    g_autofree char *names = g_strjoinv(", ", (char **)capacity_table_words);
    return *table >= 0 ||
           error_usage(error, "--table: expected one of %s; found \"%s\"", names, table_name);
}

static void print_empty(const cli_context *context, FILE *out)
{
    terminal screen = terminal_for(out);
    g_autofree char *why = cli_explain_empty(context);
    terminal_say(&screen, TONE_PLAIN, "", "%s", why);
    report_print_log(&screen, context->log);
}

static gboolean write_report(const cli_context *context, const capacity_report *report, int table,
                             FILE *out, GError **error)
{
    capacity_view view = {report, &context->query, context->log, top > 0 ? (guint)top : G_MAXUINT};
    gboolean empty = capacity_summary_of(report)->usage.jobs == 0;
    if (empty && context->format != FORMAT_TEXT)
        cli_warn_empty(context);
    if (context->format == FORMAT_HTML)
        return capacity_write_html(out, &view, context->config, error);

    if (table >= 0) {
        capacity_write_table(out, context->format, report, (capacity_table)table);
        if (table == TABLE_NODES && !empty && !nodes && capacity_rows(report, TABLE_NODES) == 0)
            cli_warn("this table needs a node size: give --node CORES:MEMORY");
        cli_warn_assumptions(context);
    } else if (context->format == FORMAT_JSON) {
        capacity_write_json(out, &view);
    } else if (empty) {
        print_empty(context, out);
    } else {
        capacity_print_text(out, &view);
    }
    return TRUE;
}

static capacity_report *study_jobs(cli_context *context, GError **error)
{
    g_autoptr(capacity_study) study = capacity_new(context->config, &context->query);
    if (!add_shapes(study, error) ||
        !cli_read(context, capacity_query(study), capacity_add, study, error))
        return NULL;
    return capacity_finish(study, error);
}

static gboolean run(cli_context *context, GError **error)
{
    int table = -1;
    if (top < 0)
        return error_usage(error, "--top: expected 0 or more");
    if (!choose_table(context, &table, error))
        return FALSE;
    g_autoptr(output) out = cli_open_output(context, error);
    g_autoptr(capacity_report) report = out ? study_jobs(context, error) : NULL;
    return report && write_report(context, report, table, output_stream(out), error) &&
           output_commit(out, error);
}

const cli_command capacity_command = {
    .name = "capacity",
    .summary = "Size the next cluster: memory per core, nodes and the default request",
    .details =
        "Covers all users' jobs that ended in the last 90 days. Without --node, the shapes\n"
        "are those of the configured partitions. --format html writes one page with\n"
        "charts; json gives every table; csv gives percentiles unless --table names another:\n"
        "\n"
        "  summary      the period, totals, and the cores and memory per core to buy\n"
        "  nodes        for each shape, what fits and the nodes needed\n"
        "  large_nodes  and the larger nodes for the jobs that do not fit\n"
        "  percentiles  requested, advised and used memory per core, and peaks per node\n"
        "  curves       the same as cumulative curves\n"
        "  load         the mean and peak of memory held, used and unused\n"
        "  timeline     the same, step by step\n"
        "  tiers        jobs with large peaks on one node\n"
        "  defaults     the memory per core that covers 90% and 95% of jobs\n"
        "  waits        time in the queue, by request\n"
        "  partitions   totals, stranded cores and unused nodes\n"
        "  months       the monthly trend\n"
        "  accounts     those with most to gain first\n"
        "  workloads    likewise\n"
        "\n"
        "A large site needs about 25 bytes a job of scratch space in $TMPDIR, or else /var/tmp.\n",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
    .formats = FORMAT_BIT(FORMAT_TEXT) | FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON) |
               FORMAT_BIT(FORMAT_HTML),
    .default_days = 90,
    .options = options,
    .run = run,
};

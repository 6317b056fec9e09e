#include <unistd.h>

#include "analysis/naming.h"
#include "cli/commands.h"
#include "cli/empty.h"
#include "cli/export_plan.h"
#include "cli/pseudonym_key.h"
#include "cli/read.h"
#include "render/table.h"
#include "util/text.h"

#define DEFAULT_DAYS 30

static struct {
    char *by;
    char *columns;
    gboolean list_columns;
    gboolean pseudonymise;
    char *key;
} given;

typedef struct {
    output *out;
    table_writer *table;
    workload_namer *namer; /* NULL if nothing needs the workload */
    pseudonymiser *names;  /* NULL for real names */
    rollup *totals;
    gboolean any_row;
} exporter;

static gboolean write_row(exporter *export, const void *record, GError **error)
{
    export->any_row = TRUE;
    table_writer_add(export->table, record);
    return output_check(export->out, error);
}

static gboolean write_job(job_record *job, void *data, GError **error)
{
    exporter *export = data;
    if (export->namer)
        workload_namer_apply(export->namer, job);
    if (export->names)
        pseudonymise_job(export->names, job);
    return write_row(export, job, error);
}

static gboolean add_to_totals(job_record *job, void *data, GError **error)
{
    exporter *export = data;
    if (export->namer)
        workload_namer_apply(export->namer, job);
    if (export->names)
        pseudonymise_groups(export->names, job);
    return rollup_add(job, export->totals, error);
}

static gboolean write_total(const rollup_row *row, void *export, GError **error)
{
    return write_row(export, row, error);
}

static gboolean write_totals(cli_context *context, const rollup_keys *by, exporter *export,
                             GError **error)
{
    g_autoptr(rollup) totals = rollup_new(by);
    export->totals = totals;
    return cli_read(context, &context->query, add_to_totals, export, error) &&
           rollup_finish(totals, write_total, export, error);
}

/* The advice rests on the real names, so they are replaced only now. */
static gboolean write_workload(const workload_report *workload, void *data, GError **error)
{
    exporter *export = data;
    if (!export->names)
        return write_row(export, workload, error);
    job_record newest = *workload->newest;
    newest.workload = workload->name;
    pseudonymise_job(export->names, &newest);
    workload_report shown = *workload;
    shown.newest = &newest;
    shown.name = newest.workload;
    shown.reason = shown.snippet = "";
    if (strcmp(newest.request.name, workload->newest->request.name) != 0)
        shown.directive = "";
    return write_row(export, &shown, error);
}

static gboolean write_workloads(cli_context *context, exporter *export, GError **error)
{
    g_autoptr(summary) totals = summary_new(context->config, &context->query, SUMMARY_WORKLOADS);
    return cli_read(context, summary_query(totals), summary_add, totals, error) &&
           summary_stream(totals, write_workload, export, error);
}

static gboolean write_rows(cli_context *context, const export_plan *plan, exporter *export,
                           GError **error)
{
    if (plan->kind == EXPORT_WORKLOADS)
        return write_workloads(context, export, error);
    gboolean needs_workload =
        plan->kind == EXPORT_TOTALS
            ? rollup_keys_have(&plan->by, ROLLUP_WORKLOAD)
            : export->names || column_find(export_plan_columns(plan), "workload");
    g_autoptr(workload_namer) namer = needs_workload ? workload_namer_new(context->config) : NULL;
    export->namer = namer;
    if (plan->kind == EXPORT_TOTALS)
        return write_totals(context, &plan->by, export, error);
    return cli_read(context, &context->query, write_job, export, error);
}

static void explain(const cli_context *context, gboolean any_row)
{
    cli_warn_assumptions(context);
    if (!any_row) {
        g_autofree char *why = cli_explain_empty(context);
        cli_warn("%s", why);
    } else if (!context->window_given && !context->inputs && isatty(STDERR_FILENO)) {
        cli_warn("these are the last %d days; choose others with --days, --since or --until",
                 DEFAULT_DAYS);
    }
}

static gboolean export_rows(cli_context *context, const export_plan *plan, output *out,
                            GError **error)
{
    g_autoptr(pseudonymiser) names = NULL;
    if ((given.pseudonymise || given.key) &&
        !(names = cli_open_pseudonymiser(context->config, given.key, error)))
        return FALSE;
    g_autoptr(table_writer) table =
        table_writer_new(output_stream(out), context->format, export_plan_columns(plan));
    exporter export = {out, table, .names = names};
    if (!write_rows(context, plan, &export, error))
        return FALSE;
    table_writer_finish(table);
    if (!output_commit(out, error))
        return FALSE;
    explain(context, export.any_row);
    return TRUE;
}

static gboolean list_columns(const column *columns, output *out, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (; columns->name; columns++) {
        g_autofree char *lead = g_strdup_printf("%-20s ", columns->name);
        g_autofree char *words = column_list_words(columns);
        g_autofree char *help = g_strjoin(": ", columns->help, words, NULL);
        text_append_wrapped(list, lead, help, 80);
    }
    fputs(list->str, output_stream(out));
    return output_commit(out, error);
}

static gboolean run(cli_context *context, GError **error)
{
    g_auto(export_plan) plan = {0};
    if (!export_plan_parse(&plan, given.by, given.columns, error))
        return FALSE;
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out)
        return FALSE;
    return given.list_columns ? list_columns(export_plan_columns(&plan), out, error)
                              : export_rows(context, &plan, out, error);
}

static const GOptionEntry options[] = {
    {"by", 'b', 0, G_OPTION_ARG_FILENAME, &given.by, "What a row stands for; job by default",
     "KEY,..."},
    {"columns", 0, 0, G_OPTION_ARG_FILENAME, &given.columns, "Only these columns, in this order",
     "NAME,..."},
    {"list-columns", 0, 0, G_OPTION_ARG_NONE, &given.list_columns,
     "Explain the columns for that --by, and stop", NULL},
    {"pseudonymise", 0, 0, G_OPTION_ARG_NONE, &given.pseudonymise,
     "Replace users, accounts, job names and ids", NULL},
    {"pseudonymize", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &given.pseudonymise},
    {"pseudonym-key", 0, 0, G_OPTION_ARG_FILENAME, &given.key,
     "Pseudonymise with the secret in FILE", "FILE"},
    {NULL},
};

const cli_command export_command = {
    .name = "export",
    .summary = "Write jobs or their totals as CSV or JSON",
    .details = "KEY is job for each run, workload for each workload with its advice, or any\n"
               "combination of workload, user, account, partition, cluster, qos, state, day and\n"
               "month for totals. Days and months are local, and share a job's time between them.\n"
               "\n"
               "Covers all users' last 30 days, or all of an --input. A job export can be\n"
               "read back with --input. Pseudonyms are the same from run to run; their secret is\n"
               "made on first use, as pseudonym.key in state_dir.\n"
               "\n"
               "  memreport export --days 365 --by month,partition --output year.csv\n"
               "  memreport export --columns job_id,user,requested_bytes,peak_bytes\n",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
    .formats = FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON),
    .default_days = DEFAULT_DAYS,
    .options = options,
    .run = run,
};

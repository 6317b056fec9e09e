#include "cli/commands.h"
#include "cli/read.h"
#include "model/job_columns.h"
#include "render/table.h"

static gboolean write_job(job_record *job, void *table, GError **error)
{
    (void)error;
    table_writer_add(table, job);
    return TRUE;
}

static gboolean run(cli_context *context, GError **error)
{
    g_autoptr(output) out = cli_open_output(context, error);
    if (!out)
        return FALSE;
    g_autoptr(table_writer) table =
        table_writer_new(output_stream(out), context->format, job_columns);
    if (!cli_read(context, &context->query, write_job, table, error))
        return FALSE;
    table_writer_finish(table);
    cli_warn_assumptions(context);
    return output_commit(out, error);
}

const cli_command export_command = {
    .name = "export",
    .summary = "Write jobs or their totals as CSV or JSON",
    .takes = TAKES_SELECTION | TAKES_WINDOW | TAKES_SOURCES,
    .formats = FORMAT_BIT(FORMAT_CSV) | FORMAT_BIT(FORMAT_JSON),
    .default_days = 30,
    .run = run,
};

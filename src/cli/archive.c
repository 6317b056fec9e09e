#include "analysis/naming.h"
#include "cli/commands.h"
#include "cli/read.h"
#include "source/archive/schedule.h"
#include "source/archive/update.h"
#include "util/label.h"

static gboolean quiet;

static void label_workload(void *namer, job_record *job)
{
    workload_namer_apply(namer, job);
}

static gboolean copy_jobs(cli_context *context, const archive_store *store, const job_query *query,
                          archive_counts *counts, GError **error)
{
    g_autoptr(workload_namer) namer = workload_namer_new(context->config);
    g_autoptr(archive_update) update =
        archive_update_new(store, (workload_labeller){label_workload, namer}, context->log);
    gboolean read = cli_read_live(context, query, archive_update_add, update, error);
    /* What came before a source failed is worth keeping too. */
    return archive_update_finish(update, counts, read ? error : NULL) && read;
}

static void print_counts(FILE *out, const archive_store *store, const archive_counts *counts)
{
    fprintf(out, "Read %s: %s new and %s updated in %s.\n", label_plural(counts->read, "job").text,
            label_count(counts->added).text, label_count(counts->updated).text, store->path);
    if (counts->kept > 0)
        fprintf(out, "Kept the archived figures of %s whose records have been purged in part.\n",
                label_plural(counts->kept, "job").text);
}

static gboolean run(cli_context *context, GError **error)
{
    g_autoptr(output) out = cli_open_output(context, error);
    g_autoptr(archive_store) store = out ? store_open_to_write(context->config, error) : NULL;
    if (!store)
        return FALSE;
    gboolean routine =
        !context->window_given && !context->inputs && !context->config->only_database;
    job_query query = context->query;
    if (routine)
        query.since = schedule_read_since(store, context->now);

    archive_counts counts;
    if (!copy_jobs(context, store, &query, &counts, error))
        return FALSE;
    if (routine && query.since == QUERY_NO_START)
        schedule_note_full_read(store, context->now, counts.read);
    if (!quiet) {
        print_counts(output_stream(out), store, &counts);
        cli_warn_assumptions(context);
    }
    return output_commit(out, error);
}

static const GOptionEntry options[] = {
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print nothing unless something is wrong", NULL},
    {NULL},
};

const cli_command archive_command = {
    .name = "archive",
    .summary = "Keep finished jobs before the scheduler purges them",
    .details = "Adds the source's finished jobs to gzipped CSV files, one for each day, in the\n"
               "folder \"archive\" under state_dir. Run it nightly, as the owner of state_dir.\n"
               "It can be rerun or interrupted at any time, and never replaces a measured peak\n"
               "with a purged one. Other commands then read the archive with the live source.\n"
               "\n"
               "It reads all that the source holds. Past 2 million jobs it does so once a week,\n"
               "and on other nights reads only the recent weeks. Use --input to add old files.\n",
    .takes = TAKES_WINDOW | TAKES_SOURCES,
    .options = options,
    .run = run,
};

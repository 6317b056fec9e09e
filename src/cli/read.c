#include "cli/read.h"

#include <semaphore.h>
#include <unistd.h>

#include "source/archive/archive.h"
#include "source/source.h"
#include "util/timestamp.h"

#define PROGRESS_DELAY_US G_USEC_PER_SEC
#define PROGRESS_INTERVAL_US (G_USEC_PER_SEC / 5)

/* Drawn by its own thread, because a slow source may yield no job for a long while. */
typedef struct {
    job_sink sink;
    void *data;
    int jobs;
    sem_t stop; /* ThreadSanitizer cannot see into GLib's locks */
} progress;

static gboolean count_job(job_record *job, void *data, GError **error)
{
    progress *meter = data;
    g_atomic_int_inc(&meter->jobs);
    return meter->sink(job, meter->data, error);
}

static gboolean is_stopped_within(progress *meter, gint64 wait_us)
{
    gint64 end_us = g_get_real_time() + wait_us;
    struct timespec end = {end_us / G_USEC_PER_SEC, end_us % G_USEC_PER_SEC * 1000};
    return sem_timedwait(&meter->stop, &end) == 0;
}

static gpointer draw_progress(gpointer data)
{
    progress *meter = data;
    gint64 start_us = g_get_monotonic_time();
    gint64 wait_us = PROGRESS_DELAY_US;
    for (; !is_stopped_within(meter, wait_us); wait_us = PROGRESS_INTERVAL_US)
        fprintf(stderr, "\rReading: %s in %s\033[K",
                label_plural(g_atomic_int_get(&meter->jobs), "job").text,
                duration_label((g_get_monotonic_time() - start_us) / G_USEC_PER_SEC).text);
    if (wait_us != PROGRESS_DELAY_US)
        fputs("\r\033[K", stderr);
    return NULL;
}

GPtrArray *cli_sources(const cli_context *context, const job_query *query, GError **error)
{
    return context->inputs ? sources_from_inputs(context->inputs)
                           : sources_of_site(context->config, query, error);
}

typedef gboolean (*sources_reader)(const GPtrArray *, const read_request *, GError **);

static gboolean read_with(sources_reader read_all, cli_context *context, const job_query *query,
                          job_sink sink, void *data, GError **error)
{
    g_autoptr(GPtrArray) sources = cli_sources(context, query, error);
    if (!sources)
        return FALSE;
    read_request request = {context->config, query, context->log, sink, data};
    /* Rows that stream to the same terminal show progress by themselves. */
    gboolean rows_shown =
        context->format != FORMAT_TEXT && !context->output_path && isatty(STDOUT_FILENO);
    if (!isatty(STDERR_FILENO) || rows_shown)
        return read_all(sources, &request, error);

    progress meter = {sink, data};
    sem_init(&meter.stop, 0, 0);
    request.sink = count_job;
    request.data = &meter;
    GThread *painter = g_thread_try_new("progress", draw_progress, &meter, NULL);
    gboolean ok = read_all(sources, &request, error);
    sem_post(&meter.stop);
    if (painter)
        g_thread_join(painter);
    sem_destroy(&meter.stop);
    return ok;
}

gboolean cli_read(cli_context *context, const job_query *query, job_sink sink, void *data,
                  GError **error)
{
    return read_with(context->inputs ? sources_read : archive_read_with, context, query, sink, data,
                     error);
}

gboolean cli_read_live(cli_context *context, const job_query *query, job_sink sink, void *data,
                       GError **error)
{
    return read_with(sources_read, context, query, sink, data, error);
}

site_report *cli_summarise(cli_context *context, const job_query *window, summary_depth depth,
                           GError **error)
{
    g_autoptr(summary) totals = summary_new(context->config, window, depth);
    if (!cli_read(context, summary_query(totals), summary_add, totals, error))
        return NULL;
    return summary_finish(totals, error);
}

void cli_warn_assumptions(const cli_context *context)
{
    for (guint i = 0; i < context->log->assumptions->len; i++)
        cli_warn("%s", (const char *)context->log->assumptions->pdata[i]);
}

#include "source/slurm/run.h"

#include <math.h>

#include "model/job_detail.h"
#include "source/slurm/explain.h"
#include "source/slurm/peak.h"
#include "source/slurm/request.h"
#include "util/error.h"
#include "util/label.h"

const char *const slurm_step_words[] = {"", "batch", "extern", "interactive", NULL};

const slurm_step slurm_step_unknown = {
    .number = UNKNOWN,
    .start = UNKNOWN,
    .end = UNKNOWN,
    .tasks = UNKNOWN,
    .nodes = UNKNOWN,
    .cpus = UNKNOWN,
    .limit_bytes = UNKNOWN,
    .largest_bytes = UNKNOWN,
    .smallest_bytes = UNKNOWN,
    .total_bytes = UNKNOWN,
    .cpu_s = NAN,
    .name = "",
    .node = "",
};

slurm_run *slurm_run_new(void)
{
    slurm_run *run = g_new0(slurm_run, 1);
    run->steps = g_array_new(FALSE, FALSE, sizeof(slurm_step));
    run->strings = g_string_chunk_new(256);
    slurm_run_reset(run);
    return run;
}

void slurm_run_free(slurm_run *run)
{
    if (!run)
        return;
    g_array_unref(run->steps);
    g_string_chunk_free(run->strings);
    g_free(run);
}

void slurm_run_reset(slurm_run *run)
{
    run->job = job_unknown;
    run->job.scheduler = SCHEDULER_SLURM;
    run->request = (slurm_request){UNKNOWN, UNKNOWN, SCOPE_UNKNOWN, UNKNOWN, ""};
    run->node_cpus = UNKNOWN;
    run->steps_lost = FALSE;
    g_array_set_size(run->steps, 0);
    g_string_chunk_clear(run->strings);
}

const char *slurm_run_keep(slurm_run *run, span text)
{
    return text.length ? g_string_chunk_insert_len(run->strings, text.text, (gssize)text.length)
                       : "";
}

void slurm_run_set_times(slurm_run *run, gint64 submit, gint64 start, gint64 end,
                         gint64 suspended_s)
{
    job_record *job = &run->job;
    job->submit = submit;
    job->end = job_is_running(job) ? UNKNOWN : end;
    /* A resize opens a new row, submitted at that moment, that keeps the first start. */
    job->start = start == UNKNOWN ? UNKNOWN : MAX(start, submit);
    if (job->start == UNKNOWN || end == UNKNOWN)
        return;
    job->elapsed_s = MAX(end - job->start, 0);
    /* During a suspension the column holds a timestamp. */
    if (suspended_s > 0 && suspended_s <= job->elapsed_s)
        job->elapsed_s -= suspended_s;
}

gboolean slurm_run_add_step(slurm_run *run, const slurm_step *step, GError **error)
{
    if (run->steps->len >= SLURM_STEP_LIMIT)
        return error_set(error, "job %s has more than the limit of %s", run->job.job_id,
                         label_plural(SLURM_STEP_LIMIT, "step").text);
    g_array_append_vals(run->steps, step, 1);
    return TRUE;
}

static gint64 cpu_seconds_of_steps(const slurm_run *run)
{
    double total = NAN;
    for (guint i = 0; i < run->steps->len; i++) {
        double cpu_s = slurm_run_step(run, i)->cpu_s;
        if (!isnan(cpu_s))
            total = isnan(total) ? cpu_s : total + cpu_s;
        else if (job_is_running(&run->job) && slurm_run_step(run, i)->kind != STEP_EXTERN)
            return UNKNOWN;
    }
    return total <= (double)SIZE_LIMIT_BYTES ? (gint64)total : UNKNOWN;
}

gboolean slurm_run_emit(slurm_run *run, const read_request *request, GError **error)
{
    job_record *job = &run->job;
    if (!query_matches(request->query, job))
        return TRUE;
    if (job->cpu_s == UNKNOWN)
        job->cpu_s = cpu_seconds_of_steps(run);
    if (job->nodes > 1)
        run->node_cpus =
            config_partition(request->config, job->cluster, job->partition)->node_cores;
    slurm_request_derive(run);
    slurm_peak_derive(run);

    g_autoptr(job_detail) detail = request->query->detail ? job_detail_new() : NULL;
    job->detail = detail;
    if (detail)
        slurm_explain(run);
    return reader_emit(request, job, error);
}

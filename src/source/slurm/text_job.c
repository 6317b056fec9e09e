#include "source/slurm/text_job.h"

#include <math.h>

#include "source/slurm/owners.h"
#include "util/error.h"

#define SAVE_COMMAND                                                                               \
    "sacct -P -D -o JobID,User,Account,Partition,State,ExitCode,Submit,Start,End,Elapsed,"         \
    "TotalCPU,NNodes,AllocCPUS,NTasks,ReqMem,AllocTRES,MaxRSS,TRESUsageInTot,JobName"

gboolean text_row_is_sstat(const text_row *row)
{
    for (text_field field = FIELD_JOB_ID_RAW; field <= FIELD_MEMORY_ASKED; field++)
        if (field != FIELD_TASKS && text_row_has(row, field))
            return FALSE;
    return !text_row_has(row, FIELD_NAME) && !text_row_has(row, FIELD_ELAPSED_RAW);
}

static void need(GString *missing, gboolean present, text_field field)
{
    if (!present)
        g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", text_field_words[field]);
}

gboolean text_job_check_columns(const text_row *row, GError **error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    gboolean tres = text_row_has(row, FIELD_TRES);
    request_scope scope = row->request.asked_for;
    /* Without it a job that was killed for its memory would be told to ask for less. */
    need(missing, text_row_has(row, FIELD_STATE), FIELD_STATE);
    need(missing,
         text_row_has(row, FIELD_ELAPSED) || text_row_has(row, FIELD_ELAPSED_RAW) ||
             (text_row_has(row, FIELD_START) && text_row_has(row, FIELD_END)),
         FIELD_ELAPSED);
    need(missing, tres || scope != SCOPE_NODE || text_row_has(row, FIELD_NODES), FIELD_NODES);
    need(missing, tres || scope != SCOPE_CORE || text_row_has(row, FIELD_CPUS), FIELD_CPUS);
    need(missing,
         tres || text_row_has(row, FIELD_MEMORY_ASKED) || text_row_has(row, FIELD_TRES_ASKED),
         FIELD_MEMORY_ASKED);
    need(missing,
         text_row_has(row, FIELD_MAX_RSS) || text_row_has(row, FIELD_USAGE_MAX) ||
             text_row_has(row, FIELD_USAGE_TOTAL),
         FIELD_MAX_RSS);
    return missing->len == 0 ||
           error_set(error, "the table lacks the column%s %s; save it with: " SAVE_COMMAND,
                     strchr(missing->str, ',') ? "s" : "", missing->str);
}

static gboolean never_ran(const text_row *row)
{
    const slurm_step *figures = &row->figures;
    if (row->pending || (text_row_has(row, FIELD_START) && figures->start <= 0))
        return TRUE;
    if (text_row_has(row, FIELD_TRES))
        return row->request.allocated_bytes == UNKNOWN;
    /* A job that was cancelled in the queue starts and ends in the same second. */
    gboolean instant = row->elapsed_s == UNKNOWN ? figures->start == figures->end : !row->elapsed_s;
    return figures->cpus == 0 ||
           (instant && (figures->state == STATE_CANCELLED || figures->state == STATE_DEADLINE));
}

static void read_times(slurm_run *run, const text_row *row)
{
    const slurm_step *figures = &row->figures;
    slurm_run_set_times(run, row->submit, figures->start, figures->end, row->suspended_s);
    /* Elapsed is right across a change of the clocks, but counts from before a resize. */
    gint64 resized_s = figures->state == STATE_UNKNOWN ? 0 : run->job.start - figures->start;
    if (row->elapsed_s >= resized_s)
        run->job.elapsed_s = row->elapsed_s - resized_s;
    else if (row->elapsed_s != UNKNOWN)
        run->job.elapsed_s = row->elapsed_s;
}

gboolean text_job_start(slurm_run *run, const text_row *row, GHashTable *owners)
{
    slurm_run_reset(run);
    job_record *job = &run->job;
    job->job_id = slurm_run_keep(run, row->job_id);
    if (never_ran(row))
        return FALSE;

    span task = row->job_id;
    span number = {0};
    span_next(&task, '_', &number);
    job->raw_id = row->raw_id;
    if (task.text || job->raw_id == UNKNOWN)
        span_to_integer(number, G_MAXUINT32, task.text ? &job->array_id : &job->raw_id);
    job->cluster = slurm_run_keep(run, row->cells[FIELD_CLUSTER]);
    job->user = slurm_owner(owners, slurm_run_keep(run, row->cells[FIELD_USER]), row->uid);
    job->account = slurm_run_keep(run, row->cells[FIELD_ACCOUNT]);
    job->partition = slurm_run_keep(run, row->cells[FIELD_PARTITION]);
    job->qos = slurm_run_keep(run, row->cells[FIELD_QOS]);
    job->name = slurm_run_keep(run, row->cells[FIELD_NAME]);
    job->comment = slurm_run_keep(run, row->cells[FIELD_COMMENT]);
    job->state = row->figures.state;
    job->cores = row->figures.cpus;
    job->nodes = row->figures.nodes > 0 ? row->figures.nodes : job->cores == 1 ? 1 : UNKNOWN;
    job->gpus = row->gpus;
    if (row->figures.cpu_s > 0 && !job_is_running(job))
        job->cpu_s = (gint64)row->figures.cpu_s;
    read_times(run, row);
    run->request = row->request;
    run->request.submit_line = slurm_run_keep(run, row->cells[FIELD_SUBMIT_LINE]);
    return TRUE;
}

slurm_step text_job_step(slurm_run *run, const text_row *row, gboolean detail)
{
    slurm_step step = row->figures;
    step.live = text_row_is_sstat(row);
    if (step.live)
        step.state = STATE_RUNNING;
    else if (step.state == STATE_RUNNING || step.state == STATE_RESIZING)
        step.cpu_s = NAN;
    /* Up to 17.11 AveRSS averaged the last samples, and only a total in ReqMem rules that out. */
    if (step.total_bytes == UNKNOWN && (step.live || run->request.asked_for == SCOPE_JOB))
        step.total_bytes = size_times(row->average_bytes, step.tasks);
    if (step.kind == STEP_LAUNCHED && step.cpus == UNKNOWN && step.tasks == UNKNOWN)
        step.cpus = run->job.cores;
    if (detail) {
        step.name = slurm_run_keep(run, row->cells[FIELD_NAME]);
        step.node = slurm_run_keep(run, row->cells[FIELD_MAX_RSS_NODE]);
    }
    return step;
}

/* sstat lists steps in order, so the search ends at an earlier one that it has reported. */
static slurm_step *find_step(const slurm_run *run, const slurm_step *wanted)
{
    for (guint i = run->steps->len; i-- > 0;) {
        slurm_step *step = slurm_run_step(run, i);
        if (step->kind != wanted->kind)
            continue;
        if (step->number == wanted->number)
            return step;
        if (step->start == UNKNOWN && step->live && step->number < wanted->number)
            break;
    }
    return NULL;
}

gboolean text_job_merge(slurm_run *run, const slurm_step *live, GError **error)
{
    slurm_step *step = find_step(run, live);
    if (!step)
        return slurm_run_add_step(run, live, error);
    if (!step->live && step->largest_bytes > 0)
        return TRUE;
    step->live = TRUE;
    step->tasks = MAX(step->tasks, live->tasks);
    step->largest_bytes = MAX(step->largest_bytes, live->largest_bytes);
    step->total_bytes = MAX(step->total_bytes, live->total_bytes);
    step->cpu_s = fmax(step->cpu_s, live->cpu_s);
    if (*live->node)
        step->node = slurm_run_keep(run, span_of(live->node));
    return TRUE;
}

#include "source/slurm/peak.h"

#include <stdlib.h>

/* Most jobs have so few steps that their events fit on the stack. */
#define FEW_STEPS 16

/* Where the records omit the count, a step is taken to have a task on each of its CPUs. */
static gint64 tasks_of(const slurm_step *step)
{
    if (step->tasks > 0)
        return step->tasks;
    return MAX(step->kind == STEP_LAUNCHED ? step->cpus : step->nodes, 1);
}

static gint64 nodes_of(const slurm_step *step)
{
    return CLAMP(step->nodes, 1, tasks_of(step));
}

gint64 slurm_step_total(const slurm_step *step)
{
    if (step->total_bytes > 0)
        return MAX(step->total_bytes, step->largest_bytes);
    return size_times(step->largest_bytes, tasks_of(step));
}

/* What one task is known to have reached. */
static gint64 largest_at_least(const slurm_step *step)
{
    return step->largest_bytes > 0 ? step->largest_bytes
                                   : divide_up(step->total_bytes, tasks_of(step));
}

static gint64 largest_at_most(const slurm_step *step)
{
    return step->largest_bytes > 0 ? step->largest_bytes : step->total_bytes;
}

/* The layout is not recorded, but every other node held at least one task, and none held more than
 * its CPUs allow. A node size that the job itself disproves is ignored. */
static gint64 most_tasks_on_a_node(const slurm_run *run, const slurm_step *step)
{
    gint64 most = tasks_of(step) - (nodes_of(step) - 1);
    if (run->node_cpus <= 0 || step->cpus < tasks_of(step) ||
        run->node_cpus * nodes_of(step) < step->cpus ||
        run->node_cpus * run->job.nodes < run->job.cores)
        return most;
    return MIN(most, divide_up(run->node_cpus, step->cpus / tasks_of(step)));
}

static gint64 busiest_node(const slurm_run *run, const slurm_step *step)
{
    gint64 total = slurm_step_total(step);
    gint64 others = nodes_of(step) - 1;
    if (others == 0)
        return total;
    gint64 largest = largest_at_most(step);
    gint64 smallest = MAX(step->smallest_bytes, total - size_times(largest, tasks_of(step) - 1));
    gint64 bound = MIN(total - size_times(MAX(smallest, 0), others),
                       size_times(largest, most_tasks_on_a_node(run, step)));
    return MAX(bound, largest_at_least(step));
}

/* A step is alive over [start, end), for a second at least; one without times, throughout. */
static gint64 end_of(const slurm_step *step)
{
    return step->start == UNKNOWN || step->end == UNKNOWN ? G_MAXINT64
                                                          : MAX(step->end, step->start + 1);
}

gboolean slurm_step_is_alive(const slurm_step *step, gint64 moment)
{
    return step->start <= moment && moment < end_of(step);
}

typedef struct {
    gint64 time;
    gint64 total_change;
    gint64 node_change;
} step_event;

typedef struct {
    gint64 total_bytes;
    gint64 node_bytes;
    gint64 moment;
} overlap;

/* Ends come before starts, so that consecutive steps do not add. */
static int compare_events(const void *left, const void *right)
{
    const step_event *a = left;
    const step_event *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->total_change > 0) - (b->total_change > 0);
}

static overlap largest_overlap(const slurm_run *run)
{
    step_event few[2 * FEW_STEPS];
    g_autofree step_event *many =
        run->steps->len > FEW_STEPS ? g_new(step_event, 2 * (gsize)run->steps->len) : NULL;
    step_event *events = many ? many : few;
    size_t count = 0;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        if (!slurm_step_is_measured(step))
            continue;
        step_event start = {step->start, slurm_step_total(step), busiest_node(run, step)};
        events[count++] = start;
        events[count++] = (step_event){end_of(step), -start.total_change, -start.node_change};
    }
    qsort(events, count, sizeof *events, compare_events);

    overlap most = {0};
    byte_seconds total = 0;
    byte_seconds node = 0;
    for (size_t i = 0; i < count; i++) {
        total += events[i].total_change;
        node += events[i].node_change;
        if (total > most.total_bytes) {
            most.total_bytes = (gint64)MIN(total, SIZE_LIMIT_BYTES);
            most.moment = events[i].time;
        }
        most.node_bytes = (gint64)CLAMP(node, most.node_bytes, SIZE_LIMIT_BYTES);
    }
    return most;
}

gint64 slurm_peak_moment(const slurm_run *run)
{
    return largest_overlap(run).moment;
}

static gboolean was_killed(const slurm_run *run, const slurm_step *step)
{
    if (step->state == STATE_OUT_OF_MEMORY)
        return TRUE;
    /* Without cgroups, OverMemoryKill sends SIGKILL and records no reason. The step is cancelled,
     * or it fails if its shell outlives its command long enough to exit with that status. */
    if (!step->sigkilled || (step->state != STATE_CANCELLED && step->state != STATE_FAILED) ||
        !slurm_step_is_measured(step) || run->job.request.unscheduled)
        return FALSE;
    gint64 limit = step->limit_bytes > 0 ? step->limit_bytes : run->job.requested_bytes;
    if (limit <= 0)
        return FALSE;
    if (largest_at_least(step) > limit / nodes_of(step))
        return TRUE;
    /* An upper bound is evidence only if nothing else explains the signal. */
    job_state end = run->job.state;
    if (end != STATE_FAILED && end != STATE_COMPLETED && !job_is_running(&run->job))
        return FALSE;
    /* A script also fails with the status of a killed srun, so only its own memory counts. */
    return slurm_step_total(step) > limit ||
           (step->state == STATE_CANCELLED && run->job.requested_bytes > 0 &&
            run->job.peak_bytes > run->job.requested_bytes);
}

/* The fraction of a per-CPU request that falls to a step. Memory tells it better than CPUs do
 * where hardware threads are idle. */
static double share_of(const job_record *job, const slurm_step *step)
{
    double share = 0;
    if (step->cpus > 0 && job->cores > 0)
        share = (double)step->cpus / (double)job->cores;
    if (step->limit_bytes > 0 && job->requested_bytes > 0)
        share = MAX(share, (double)step->limit_bytes / (double)job->requested_bytes);
    if (share == 0)
        share = (double)nodes_of(step) / (double)MAX(job->nodes, 1);
    return MIN(share, 1);
}

/* Each step must fit in its own CPUs' share, and on several nodes each task must, beside the
 * batch script. */
static gint64 need_per_cpu(const slurm_run *run)
{
    double launched = 0;
    double background = 0;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        if (!slurm_step_is_measured(step))
            continue;
        gint64 load = nodes_of(step) == 1 ? slurm_step_total(step)
                                          : size_times(largest_at_most(step), tasks_of(step));
        double need = (double)load / share_of(&run->job, step);
        if (step->kind == STEP_LAUNCHED)
            launched = MAX(launched, need);
        else if (run->job.nodes != 1)
            background += need;
    }
    return (gint64)MIN(launched + background, (double)SIZE_LIMIT_BYTES);
}

/* srun refuses to start a step whose own --mem is more than the job's. */
static gint64 largest_step_request(const slurm_run *run)
{
    const job_record *job = &run->job;
    gint64 largest = UNKNOWN;
    for (guint i = 0; job->nodes > 0 && i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        gint64 per_node = step->limit_bytes / nodes_of(step);
        if (step->kind == STEP_LAUNCHED && step->nodes == 1 && step->limit_bytes > 0 &&
            per_node < job->requested_bytes / job->nodes)
            largest = MAX(largest, per_node);
    }
    return largest;
}

static gint64 need_of(const slurm_run *run)
{
    const job_record *job = &run->job;
    gint64 nodes = MAX(job->nodes, 1);
    switch (job->request.scope) {
    case SCOPE_NODE:
        return size_times(MAX(job->node_peak_bytes, largest_step_request(run)), nodes);
    case SCOPE_WHOLE_NODE:
        return size_times(job->node_peak_bytes, nodes);
    case SCOPE_GPU:
        return size_times(job->node_peak_bytes, job->gpus % nodes == 0 ? nodes : job->gpus);
    default:
        return need_per_cpu(run);
    }
}

/* Whether the step may have held more than slurm_step_total says. */
static gboolean is_undercounted(const slurm_step *step)
{
    if (!slurm_step_is_measured(step))
        return step->kind != STEP_EXTERN;
    if (step->live)
        return step->total_bytes > 0 && tasks_of(step) > 1 && step->kind == STEP_LAUNCHED;
    return step->kind == STEP_LAUNCHED && step->total_bytes <= 0 && step->tasks <= 0 &&
           step->cpus <= 0;
}

static void derive_bounds(slurm_run *run)
{
    job_record *job = &run->job;
    gboolean measured = FALSE;
    gboolean partial = run->steps_lost;
    gint64 largest = 0;
    gint64 held_now = 0;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        partial |= is_undercounted(step);
        if (!slurm_step_is_measured(step))
            continue;
        /* The extern step alone is only Slurm's placeholder process. */
        measured |= step->kind != STEP_EXTERN;
        largest = MAX(largest, largest_at_least(step));
        if (step->live && step->total_bytes > 0)
            held_now = MIN(held_now + step->total_bytes, SIZE_LIMIT_BYTES);
    }
    if (!measured)
        return;
    overlap most = largest_overlap(run);
    job->peak_bytes = most.total_bytes;
    job->node_peak_bytes = most.node_bytes;
    job->peak_low_bytes = MAX(largest, held_now);
    job->peak_kind = MEMORY_RESIDENT;
    job->need_bytes = need_of(run);
    job->quality = partial ? PEAK_PARTIAL : PEAK_MEASURED;
}

void slurm_peak_derive(slurm_run *run)
{
    derive_bounds(run);
    for (guint i = 0; i < run->steps->len; i++) {
        slurm_step *step = slurm_run_step(run, i);
        if (was_killed(run, step)) {
            step->state = STATE_OUT_OF_MEMORY;
            run->job.quality = PEAK_KILLED;
        }
    }
    if (run->job.quality == PEAK_KILLED && !job_is_running(&run->job))
        run->job.state = STATE_OUT_OF_MEMORY;
}

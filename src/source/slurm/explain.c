#include "source/slurm/explain.h"

#include "model/job_detail.h"
#include "source/slurm/peak.h"
#include "util/size.h"

/* A sentence names this many steps, and counts the rest. */
#define NAMED_STEPS 6

/* seff is worth a remark when it is off by more than both of these. */
#define SEFF_SLACK_BYTES (15 * MIB)
#define SEFF_SLACK_DIVISOR 20

#define SIZE(bytes) size_label_precise(bytes).text

static label step_id(const slurm_step *step)
{
    if (step->kind != STEP_LAUNCHED)
        return label_printf("%s", slurm_step_words[step->kind]);
    return step->number == UNKNOWN ? label_printf("?")
                                   : label_printf("%" G_GINT64_FORMAT, step->number);
}

/* "the batch step", "step 3" */
static label step_phrase(const slurm_step *step)
{
    return step->kind == STEP_LAUNCHED ? label_printf("step %s", step_id(step).text)
                                       : label_printf("the %s step", step_id(step).text);
}

static void add_parts(const slurm_run *run)
{
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        gboolean named = step->kind == STEP_LAUNCHED && *step->name;
        g_autofree char *name =
            g_strconcat(step_id(step).text, named ? " " : NULL, step->name, NULL);
        job_part part = {
            .name = name,
            .state = step->state,
            .start = step->start,
            .end = step->end,
            .tasks = step->tasks,
            .nodes = step->nodes,
            .largest_bytes = step->largest_bytes > 0 ? step->largest_bytes : UNKNOWN,
            .total_bytes = slurm_step_is_measured(step) ? slurm_step_total(step) : UNKNOWN,
            .node = step->node,
        };
        job_detail_add_part(run->job.detail, &part);
    }
}

static void explain_form(const job_record *job)
{
    job_detail *detail = job->detail;
    label total = size_label_precise(job->requested_bytes);
    gint64 units = job->request.units;
    if (units <= 0)
        units = MAX(job->request.scope == SCOPE_NODE  ? job->nodes
                    : job->request.scope == SCOPE_GPU ? job->gpus
                                                      : job->cores,
                    1);
    label each = size_label_exact(job->requested_bytes / units);
    static const char *const options[] = {
        [SCOPE_CORE] = "--mem-per-cpu", [SCOPE_NODE] = "--mem", [SCOPE_GPU] = "--mem-per-gpu"};
    static const char *const nouns[] = {
        [SCOPE_CORE] = "CPU", [SCOPE_NODE] = "node", [SCOPE_GPU] = "GPU"};

    if (job->request.scope == SCOPE_WHOLE_NODE)
        job_detail_remark(detail, TOPIC_REQUEST, "--mem=0 takes all of each node's memory: %s.",
                          total.text);
    else if (job->request.scope == SCOPE_UNKNOWN)
        job_detail_remark(detail, TOPIC_REQUEST,
                          "%s in all. sacct does not say whether that came from --mem, "
                          "--mem-per-cpu or the site's default.",
                          total.text);
    else
        job_detail_remark(detail, TOPIC_REQUEST, "%s=%s (typed, or the site's default) x %s = %s.",
                          options[job->request.scope], each.text,
                          label_plural(units, nouns[job->request.scope]).text, total.text);
    if (job->request.scope == SCOPE_CORE && units < job->cores)
        job_detail_remark(detail, TOPIC_REQUEST,
                          "The job held %s, but idle hardware threads bring no memory.",
                          label_plural(job->cores, "CPU").text);
}

static void explain_request(const slurm_run *run)
{
    const job_record *job = &run->job;
    if (job->requested_bytes > 0)
        explain_form(job);
    else if (job->request.unscheduled)
        job_detail_remark(job->detail, TOPIC_REQUEST, "The job asked for no memory.");
    else
        job_detail_remark(job->detail, TOPIC_REQUEST,
                          "These records do not give the request; sacct's AllocTRES does.");
    if (job->request.unscheduled)
        job_detail_remark(job->detail, TOPIC_REQUEST,
                          "This partition does not schedule memory, so none was set aside.");
    if (run->request.asked_cpus > 0 && run->request.asked_cpus < job->cores)
        job_detail_remark(job->detail, TOPIC_REQUEST,
                          "It asked for %s and got %s, as happens with --exclusive, hardware "
                          "threads, or a request above the partition's MaxMemPerCPU.",
                          label_plural(run->request.asked_cpus, "CPU").text,
                          label_count(job->cores).text);
}

/* The measured step with the largest task; there must be one. */
static const slurm_step *largest_step(const slurm_run *run)
{
    const slurm_step *largest = slurm_run_step(run, 0);
    for (guint i = 1; i < run->steps->len; i++)
        if (slurm_run_step(run, i)->largest_bytes > largest->largest_bytes)
            largest = slurm_run_step(run, i);
    return largest;
}

static void explain_sum(const slurm_run *run)
{
    gint64 moment = slurm_peak_moment(run);
    g_autoptr(GString) terms = g_string_new(NULL);
    gint64 count = 0;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        if (slurm_step_is_measured(step) && slurm_step_is_alive(step, moment) &&
            ++count <= NAMED_STEPS)
            g_string_append_printf(terms, "%s%s (%s)", count > 1 ? " + " : "",
                                   SIZE(slurm_step_total(step)), step_phrase(step).text);
    }
    if (count > NAMED_STEPS)
        g_string_append_printf(terms, " + %s", label_plural(count - NAMED_STEPS, "more step").text);
    if (count == 1)
        job_detail_remark(run->job.detail, TOPIC_PEAK, "The peak is %s.", terms->str);
    else
        job_detail_remark(run->job.detail, TOPIC_PEAK, "Steps that ran together add up: %s = %s.",
                          terms->str, SIZE(run->job.peak_bytes));
}

static void explain_bounds(const slurm_run *run)
{
    const job_record *job = &run->job;
    explain_sum(run);
    job_record judged = *job;
    job_complete(&judged);
    if (judged.quality == PEAK_BOUNDED)
        job_detail_remark(job->detail, TOPIC_PEAK,
                          "Slurm keeps each task's peak but not when it came, so the true peak "
                          "lies between %s and that sum.",
                          SIZE(job->peak_low_bytes));
    if (job->nodes > 1)
        job_detail_remark(job->detail, TOPIC_PEAK,
                          "Limits apply to each node. The busiest held at most %s.",
                          SIZE(job->node_peak_bytes));
}

static void explain_gaps(const slurm_run *run)
{
    const slurm_step *first = NULL;
    gint64 unmeasured = 0;
    gboolean live = FALSE;
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        live |= step->live && step->tasks > 1;
        if (!slurm_step_is_measured(step) && step->kind != STEP_EXTERN && unmeasured++ == 0)
            first = step;
    }
    const char *cause =
        job_is_running(&run->job)
            ? "Until a step ends, only sstat has its use, and only for its owner."
            : "Slurm samples memory every 30 s by default, and misses shorter steps.";
    if (run->job.peak_bytes == UNKNOWN)
        job_detail_remark(run->job.detail, TOPIC_PEAK,
                          "No step recorded the job's memory, so its use is unknown. %s", cause);
    else if (first)
        job_detail_remark(run->job.detail, TOPIC_PEAK,
                          "Nothing is recorded for %s%s%s, so the true peak may be higher. %s",
                          step_phrase(first).text, unmeasured > 1 ? " and " : "",
                          unmeasured > 1 ? label_plural(unmeasured - 1, "more step").text : "",
                          cause);
    if (run->steps_lost)
        job_detail_remark(
            run->job.detail, TOPIC_PEAK,
            "The record of a step is missing or bad, so the true peak may be higher.");
    if (live)
        job_detail_remark(run->job.detail, TOPIC_PEAK,
                          "For a running step of several tasks sstat gives their latest sum, "
                          "which may have been higher before.");
}

static void explain_kill(const slurm_run *run)
{
    for (guint i = 0; i < run->steps->len; i++) {
        const slurm_step *step = slurm_run_step(run, i);
        if (step->state != STATE_OUT_OF_MEMORY || step->kind == STEP_EXTERN)
            continue;
        job_detail_remark(
            run->job.detail, TOPIC_PEAK,
            "Slurm killed %s for its memory, so the job needs more than was recorded.",
            step_phrase(step).text);
        if (step->kind == STEP_LAUNCHED && run->job.nodes == 1 && step->limit_bytes > 0 &&
            step->limit_bytes < run->job.requested_bytes)
            job_detail_remark(run->job.detail, TOPIC_PEAK,
                              "That step had only %s of the job's memory: check the options of "
                              "its srun.",
                              SIZE(step->limit_bytes));
        return;
    }
}

static void explain_fields(const slurm_run *run)
{
    job_detail *detail = run->job.detail;
    const slurm_request *request = &run->request;
    if (request->allocated_bytes > 0)
        job_detail_remark(detail, TOPIC_FIELD,
                          "AllocTRES mem=%s is what Slurm set aside, over all nodes.",
                          size_label_exact(request->allocated_bytes).text);
    if (request->asked_for == SCOPE_JOB && request->asked_bytes > 0 &&
        request->asked_bytes != request->allocated_bytes)
        job_detail_remark(detail, TOPIC_FIELD,
                          "ReqMem %s is Slurm's estimate from before the job was placed.",
                          size_label_exact(request->asked_bytes).text);
    if (run->job.peak_bytes == UNKNOWN || largest_step(run)->largest_bytes <= 0)
        return;
    const slurm_step *step = largest_step(run);
    job_detail_remark(detail, TOPIC_FIELD,
                      "MaxRSS %s in %s is the peak of one task with its child processes, not of "
                      "a node or the job.",
                      SIZE(step->largest_bytes), step_phrase(step).text);
    if (step->total_bytes > 0 && step->tasks > 1)
        job_detail_remark(detail, TOPIC_FIELD, "TRESUsageInTot mem %s is the sum of its %s.",
                          SIZE(step->total_bytes),
                          step->live ? "tasks' latest samples" : "tasks' peaks");
}

static gboolean differs(gint64 figure, gint64 truth)
{
    return ABS(figure - truth) > MAX(SEFF_SLACK_BYTES, truth / SEFF_SLACK_DIVISOR);
}

static void explain_seff_use(const slurm_run *run)
{
    const job_record *job = &run->job;
    const slurm_step *step = largest_step(run);
    gint64 older = size_times(step->largest_bytes, MAX(step->tasks, 1));
    gint64 newer = 0;
    for (guint i = 0; i < run->steps->len; i++)
        newer = MAX(newer, slurm_step_total(slurm_run_step(run, i)));

    if (older > 0 && (step->tasks > 0 || step->kind != STEP_LAUNCHED) &&
        differs(older, job->peak_bytes))
        job_detail_remark(
            job->detail, TOPIC_SEFF,
            "seff up to Slurm 24.05 shows %s used: the largest task%s, %s.", SIZE(older),
            step->tasks > 1
                ? label_printf(" x its step's %s tasks", label_count(step->tasks).text).text
                : "",
            older > job->peak_bytes ? "as if all were that large" : "leaving out every other step");
    if (differs(newer, job->peak_bytes))
        job_detail_remark(job->detail, TOPIC_SEFF,
                          "seff from 24.11 shows %s used: the largest step, without those that "
                          "ran beside it.",
                          SIZE(newer));
}

static void explain_seff(const slurm_run *run)
{
    const job_record *job = &run->job;
    if (job->peak_bytes != UNKNOWN)
        explain_seff_use(run);
    else
        job_detail_remark(job->detail, TOPIC_SEFF,
                          "seff shows about 0%% used, which only means that nothing was measured.");
    if (job->request.scope == SCOPE_GPU || job->request.scope == SCOPE_WHOLE_NODE)
        job_detail_remark(job->detail, TOPIC_SEFF,
                          "seff up to Slurm 22.05 shows a request of 0 for this option.");
    if (job->request.scope == SCOPE_CORE && job->request.units > 0 &&
        job->request.units < job->cores)
        job_detail_remark(job->detail, TOPIC_SEFF,
                          "seff up to Slurm 22.05 shows a request of %s, counting idle threads.",
                          SIZE(size_times(run->request.asked_bytes, job->cores)));
    if (job->state == STATE_REQUEUED || job->state == STATE_RESIZING)
        job_detail_remark(job->detail, TOPIC_SEFF, "seff shows only one run of this job.");
}

void slurm_explain(const slurm_run *run)
{
    add_parts(run);
    explain_request(run);
    if (run->job.peak_bytes != UNKNOWN)
        explain_bounds(run);
    explain_gaps(run);
    explain_kill(run);
    explain_fields(run);
    if (!job_is_running(&run->job))
        explain_seff(run);
}

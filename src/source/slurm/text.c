#include "source/slurm/text.h"

#include "source/slurm/owners.h"
#include "source/slurm/peak.h"
#include "source/slurm/slurm.h"
#include "source/slurm/text_header.h"
#include "source/slurm/text_job.h"
#include "source/slurm/text_table.h"
#include "util/error.h"
#include "util/key.h"
#include "util/label.h"

typedef enum {
    NOTE_NO_STEPS = 1 << 0,
    NOTE_NO_STEP_TIMES = 1 << 1,
    NOTE_NO_TASKS = 1 << 2,
    NOTE_UNSCHEDULED = 1 << 3,
    NOTE_NO_NAMES = 1 << 4,
} text_note;

struct slurm_text {
    gboolean saved;
    slurm_node_test is_node_size;
    void *node_data;
    GHashTable *owners;
    GHashTable *seen;    /* the fingerprints of finished runs */
    GPtrArray *running;  /* slurm_run, from sacct */
    GPtrArray *sampled;  /* slurm_run, from sstat */
    GHashTable *samples; /* the same by job id, until a running job claims them */
    gint64 rows;
    unsigned noted;

    /* Of the input being read. */
    const read_request *request;
    const char *place;
    slurm_text_cut cut;
    slurm_run *run; /* the job whose steps may follow; its id is empty if there is none */
    gboolean ran;
    gboolean continues;   /* an earlier run of the job may have used step numbers */
    slurm_step own_usage; /* up to 20.02 a job with one step has it on the job's row */
    gboolean any_step;
    gboolean any_job;
};

static void run_free(gpointer run)
{
    slurm_run_free(run);
}

slurm_text *slurm_text_new(slurm_node_test is_node_size, void *data)
{
    slurm_text *text = g_new(slurm_text, 1);
    *text = (slurm_text){.saved = !is_node_size,
                         .is_node_size = is_node_size,
                         .node_data = data,
                         .owners = slurm_owners_new(),
                         .seen = g_hash_table_new(NULL, NULL),
                         .running = g_ptr_array_new_with_free_func(run_free),
                         .sampled = g_ptr_array_new_with_free_func(run_free),
                         .samples = g_hash_table_new(g_str_hash, g_str_equal),
                         .run = slurm_run_new()};
    return text;
}

void slurm_text_free(slurm_text *text)
{
    if (!text)
        return;
    g_hash_table_unref(text->owners);
    g_hash_table_unref(text->seen);
    g_hash_table_unref(text->samples);
    g_ptr_array_unref(text->running);
    g_ptr_array_unref(text->sampled);
    slurm_run_free(text->run);
    g_free(text);
}

GArray *slurm_text_running(const slurm_text *text)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < text->running->len; i++)
        g_array_append_val(ids, ((const slurm_run *)text->running->pdata[i])->job.raw_id);
    return ids;
}

gint64 slurm_text_rows(const slurm_text *text)
{
    return text->rows;
}

static void note(slurm_text *text, text_note which, const char *sentence)
{
    if (!(text->noted & which))
        read_log_assume(text->request->log, "%s", sentence);
    text->noted |= which;
}

static gpointer fingerprint(const job_record *job)
{
    guint64 key = key_with_text(key_with_text(0, job->cluster), job->job_id);
    return key_as_pointer(key_with_number(key, (guint64)job->start));
}

/* From 21.08, where memory is not scheduled, ReqMem gives a job that asked for none the size of
 * its nodes. */
static void doubt_request(slurm_text *text, slurm_run *run)
{
    const job_record *job = &run->job;
    slurm_request *request = &run->request;
    if (request->allocated_bytes != 0 || request->asked_for != SCOPE_JOB ||
        request->asked_bytes <= 0)
        return;
    gint64 per_node = request->asked_bytes / MAX(job->nodes, 1);
    gint64 node_bytes =
        config_partition(text->request->config, job->cluster, job->partition)->node_bytes;
    if (per_node == node_bytes ||
        (text->is_node_size && text->is_node_size(job, per_node, text->node_data)))
        request->asked_bytes = UNKNOWN;
    else if (text->saved && node_bytes == UNKNOWN)
        note(text, NOTE_UNSCHEDULED,
             "Where memory is not scheduled, ReqMem was taken as the request, although sacct "
             "shows a node's whole memory for a job that asked for none.");
}

/* sacct -S leaves out the steps that ended before its window, which shows in their numbers. */
static gboolean lacks_steps(const slurm_run *run)
{
    gint64 count = 0;
    gint64 last = UNKNOWN;
    for (guint i = 0; i < run->steps->len; i++) {
        count += slurm_run_step(run, i)->kind == STEP_LAUNCHED;
        last = MAX(last, slurm_run_step(run, i)->number);
    }
    return last >= count;
}

static gboolean end_job(slurm_text *text, GError **error)
{
    slurm_run *run = text->run;
    const job_record *job = &run->job;
    gboolean wanted = text->ran && query_matches(text->request->query, job);
    text->ran = FALSE;
    if (!wanted)
        return TRUE;
    if (text->cut.left_out && job->start <= text->cut.moment) {
        g_array_append_val(text->cut.left_out, job->raw_id);
        return TRUE;
    }
    run->steps_lost |= text->saved && !text->continues && lacks_steps(run);
    if (run->steps->len == 0 && slurm_step_is_measured(&text->own_usage) &&
        !slurm_run_add_step(run, &text->own_usage, error))
        return FALSE;
    doubt_request(text, run);
    if (job_is_running(job)) {
        g_ptr_array_add(text->running, run);
        text->run = slurm_run_new();
        return TRUE;
    }
    gboolean repeat = job->start != UNKNOWN && !g_hash_table_add(text->seen, fingerprint(job));
    return repeat || slurm_run_emit(run, text->request, error);
}

static gboolean take_job(slurm_text *text, const text_row *row, GError **error)
{
    gboolean again = span_equals(row->job_id, text->run->job.job_id);
    if (!end_job(text, error))
        return FALSE;
    /* A resize keeps the start, and the components of a heterogeneous job share their numbers. */
    text->continues = again || row->submit > row->figures.start || span_contains(row->job_id, "+");
    if (!text_job_check_columns(row, error)) {
        g_prefix_error(error, "%s: ", text->place);
        return FALSE;
    }
    if (text->saved && !text_row_has(row, FIELD_NAME))
        note(text, NOTE_NO_NAMES,
             "The sacct text has no JobName, so like jobs cannot be grouped for advice.");
    text->ran = text_job_start(text->run, row, text->owners);
    text->own_usage = text_job_step(text->run, row, FALSE);
    text->any_job |= text->ran;
    text->any_step |= slurm_step_is_measured(&text->own_usage);
    return TRUE;
}

static gboolean take_sample(slurm_text *text, const text_row *row, GError **error)
{
    g_autofree char *id = span_copy(row->job_id);
    slurm_run *run = g_hash_table_lookup(text->samples, id);
    if (!run) {
        run = slurm_run_new();
        run->job.job_id = slurm_run_keep(run, row->job_id);
        run->job.state = STATE_RUNNING;
        g_ptr_array_add(text->sampled, run);
        g_hash_table_insert(text->samples, (char *)run->job.job_id, run);
    }
    slurm_step step = text_job_step(run, row, TRUE);
    return text_job_merge(run, &step, error);
}

static gboolean take_step(slurm_text *text, const text_row *row, gint64 line, GError **error)
{
    text->any_step = TRUE;
    if (!span_equals(row->job_id, text->run->job.job_id)) {
        read_log_skip(text->request->log, text->place, line,
                      "this step does not follow the row of its job, %.*s",
                      SPAN_FORMAT(row->job_id));
        return TRUE;
    }
    slurm_step step = text_job_step(text->run, row, text->request->query->detail);
    if (step.kind == STEP_LAUNCHED && step.number > 0 && !text_row_has(row, FIELD_START) &&
        !text_row_has(row, FIELD_END))
        note(text, NOTE_NO_STEP_TIMES,
             "Without sacct's Start and End, a job's steps were taken to run at the same time.");
    if (step.kind == STEP_LAUNCHED && step.total_bytes == UNKNOWN &&
        !text_row_has(row, FIELD_TASKS))
        note(text, NOTE_NO_TASKS,
             "Without sacct's NTasks or TRESUsageInTot, a step was taken to run a task on each "
             "CPU.");
    return slurm_run_add_step(text->run, &step, error);
}

static gboolean take_row(const text_row *row, gint64 line, void *data, GError **error)
{
    slurm_text *text = data;
    text->rows++;
    if (!row->is_step)
        return take_job(text, row, error);
    return text_row_is_sstat(row) ? take_sample(text, row, error)
                                  : take_step(text, row, line, error);
}

static gboolean lose_row(span id, void *data, GError **error)
{
    slurm_text *text = data;
    text_row row = {0};
    if (!text_row_parse_id(&row, id) || row.is_step) {
        text->run->steps_lost |= span_contains(id, text->run->job.job_id);
        return TRUE;
    }
    /* Its steps must not join an earlier run of the same job. */
    gboolean ok = end_job(text, error);
    slurm_run_reset(text->run);
    text->run->job.job_id = slurm_run_keep(text->run, row.job_id);
    return ok;
}

gboolean slurm_text_read(slurm_text *text, const read_request *request, input *in,
                         slurm_text_cut cut, GError **error)
{
    text->cut = cut;
    text->request = request;
    text->place = input_name(in);
    text->any_job = text->any_step = FALSE;
    slurm_run_reset(text->run);
    text_row_sink sink = {take_row, lose_row, text};
    if (!text_table_read(in, request->log, &sink, error) || !end_job(text, error))
        return FALSE;
    if (text->any_job && !text->any_step && text->saved)
        note(text, NOTE_NO_STEPS,
             "The sacct text has no steps, which hold the memory used; run sacct without -X.");
    return TRUE;
}

/* sstat may name an array task or a component by its own number. */
static gboolean claim_samples(slurm_text *text, slurm_run *run, GError **error)
{
    label number = label_printf("%" G_GINT64_FORMAT, run->job.raw_id);
    const char *ids[] = {run->job.job_id, number.text};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        const slurm_run *samples = g_hash_table_lookup(text->samples, ids[i]);
        for (guint step = 0; samples && step < samples->steps->len; step++)
            if (!text_job_merge(run, slurm_run_step(samples, step), error))
                return FALSE;
        g_hash_table_remove(text->samples, ids[i]);
    }
    return TRUE;
}

gboolean slurm_text_finish(slurm_text *text, const read_request *request, GError **error)
{
    for (guint i = 0; i < text->running->len; i++) {
        slurm_run *run = text->running->pdata[i];
        if (!claim_samples(text, run, error))
            return FALSE;
        if (g_hash_table_add(text->seen, fingerprint(&run->job)) &&
            !slurm_run_emit(run, request, error))
            return FALSE;
    }
    for (guint i = 0; i < text->sampled->len; i++) {
        slurm_run *run = text->sampled->pdata[i];
        if (g_hash_table_contains(text->samples, run->job.job_id) &&
            !slurm_run_emit(run, request, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean recognise(span head)
{
    text_header header;
    return text_header_find(head, &header) > 0 || text_has_slurm_rows(head);
}

static void *begin_files(const read_request *request G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return slurm_text_new(NULL, NULL);
}

static gboolean read_file(void *text, const read_request *request, input *in, GError **error)
{
    return slurm_text_read(text, request, in, (slurm_text_cut){0}, error);
}

static gboolean finish_files(void *text, const read_request *request, GError **error)
{
    return slurm_text_finish(text, request, error);
}

static void free_files(void *text)
{
    slurm_text_free(text);
}

const file_format sacct_format = {"sacct or sstat text", recognise, begin_files, read_file,
                                  finish_files,          free_files};

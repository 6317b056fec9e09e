#include "source/slurm/db_rows.h"

#include <math.h>
#include <signal.h>

#include "source/slurm/hostlist.h"
#include "source/slurm/owners.h"
#include "source/slurm/tres.h"

/* In the order of sql/jobs.sql. */
enum {
    JOB_KEY,
    JOB_ID,
    JOB_ARRAY_ID,
    JOB_ARRAY_TASK,
    JOB_HET_ID,
    JOB_HET_OFFSET,
    JOB_ASSOCIATION,
    JOB_UID,
    JOB_QOS,
    JOB_ACCOUNT,
    JOB_PARTITION,
    JOB_NAME,
    JOB_COMMENT,
    JOB_STATE,
    JOB_SUBMIT,
    JOB_START,
    JOB_END,
    JOB_SUSPENDED,
    JOB_NODES,
    JOB_MEMORY_ASKED,
    JOB_TRES,
    STEP_ID,
    STEP_STATE,
    STEP_EXIT_CODE,
    STEP_TASKS,
    STEP_NODES,
    STEP_START,
    STEP_END,
    STEP_USER_S,
    STEP_SYSTEM_S,
    STEP_CPU_US,
    STEP_TRES,
    STEP_LARGEST,
    STEP_SMALLEST,
    STEP_TOTAL,
    DETAIL_CPUS_ASKED,
    DETAIL_STEP_NAME,
    DETAIL_STEP_NODES,
    DETAIL_LARGEST_NODE,
};

enum {
    TRES_CPU = 1,
    TRES_MEMORY = 2,
    TRES_NODE = 4
};

#define SLURM_NO_VAL ((gint64)0xfffffffe)
#define MEMORY_PER_CPU ((guint64)1 << 63)
#define STATE_BASE_MASK 0xff
#define STATE_FLAG_REQUEUED 0x400
#define STATE_FLAG_RESIZING 0x2000
#define STATE_FLAG_REVOKED 0x80000
#define SIGNAL_MASK 0x7f
#define EXIT_CODE_SHIFT 8

typedef struct {
    gint64 cpus;
    gint64 memory_bytes;
    gint64 nodes;
    gint64 gpus;
} allocation;

/* Slurm's marks for "no value" are all at least its 32-bit NO_VAL. */
static gint64 bytes_of_mib(guint64 mib)
{
    return mib < SLURM_NO_VAL ? (gint64)mib * MIB : UNKNOWN;
}

static allocation parse_allocation(span list, const db_catalog *catalog)
{
    allocation held = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    gint64 typed_gpus = 0;
    for (span key, value; tres_next(&list, &key, &value);) {
        gint64 id = db_parse_number(key, G_MAXINT32);
        if (id == TRES_CPU)
            held.cpus = db_parse_number(value, COUNT_LIMIT);
        else if (id == TRES_MEMORY)
            held.memory_bytes = bytes_of_mib((guint64)db_parse_number(value, G_MAXINT64));
        else if (id == TRES_NODE)
            held.nodes = db_parse_number(value, COUNT_LIMIT);
        else if (id > 1000 && id == catalog->gpu_tres)
            held.gpus = db_parse_number(value, COUNT_LIMIT);
        else if (id > 1000 && g_hash_table_contains(catalog->typed_gpu_tres, GINT_TO_POINTER(id)))
            typed_gpus += MAX(db_parse_number(value, COUNT_LIMIT), 0);
    }
    if (held.gpus == UNKNOWN)
        held.gpus = MIN(typed_gpus, COUNT_LIMIT);
    return held;
}

static job_state decode_state(gint64 code)
{
    static const job_state states[] = {STATE_UNKNOWN,   STATE_RUNNING,   STATE_SUSPENDED,
                                       STATE_COMPLETED, STATE_CANCELLED, STATE_FAILED,
                                       STATE_TIMEOUT,   STATE_NODE_FAIL, STATE_PREEMPTED,
                                       STATE_BOOT_FAIL, STATE_DEADLINE,  STATE_OUT_OF_MEMORY};
    if (code == UNKNOWN)
        return STATE_UNKNOWN;
    gint64 base = code & STATE_BASE_MASK;
    job_state state = base < (gint64)G_N_ELEMENTS(states) ? states[base] : STATE_UNKNOWN;
    if (state == STATE_OUT_OF_MEMORY)
        return state;
    /* These flags are stored alone, with the base state of a pending job. */
    return code & STATE_FLAG_RESIZING   ? STATE_RESIZING
           : code & STATE_FLAG_REQUEUED ? STATE_REQUEUED
           : code & STATE_FLAG_REVOKED  ? STATE_REVOKED
                                        : state;
}

static gint64 time_of(const db_row *row, int column)
{
    gint64 time = db_number(row, column, TIME_LIMIT_S);
    return time > 0 ? time : UNKNOWN;
}

guint64 db_row_key(const db_row *row)
{
    guint64 key = 0;
    span_to_unsigned(db_field(row, JOB_KEY), &key);
    return key;
}

gint64 db_row_end(const db_row *row)
{
    return db_number(row, JOB_END, G_MAXINT64);
}

static const char *keep_joined(slurm_run *run, span first, char separator, span second)
{
    char text[2 * 20 + 1];
    first.length = MIN(first.length, 20);
    second.length = MIN(second.length, 20);
    memcpy(text, first.text, first.length);
    text[first.length] = separator;
    memcpy(text + first.length + 1, second.text, second.length);
    return slurm_run_keep(run, (span){text, first.length + 1 + second.length});
}

static void read_ids(const db_row *row, slurm_run *run)
{
    job_record *job = &run->job;
    job->raw_id = db_number(row, JOB_ID, G_MAXUINT32);
    gint64 array_id = db_number(row, JOB_ARRAY_ID, SLURM_NO_VAL - 1);
    if (array_id > 0 && db_number(row, JOB_ARRAY_TASK, SLURM_NO_VAL - 1) != UNKNOWN) {
        job->array_id = array_id;
        job->job_id =
            keep_joined(run, db_field(row, JOB_ARRAY_ID), '_', db_field(row, JOB_ARRAY_TASK));
    } else if (db_number(row, JOB_HET_ID, SLURM_NO_VAL - 1) > 0) {
        job->job_id =
            keep_joined(run, db_field(row, JOB_HET_ID), '+', db_field(row, JOB_HET_OFFSET));
    } else {
        job->job_id = slurm_run_keep(run, db_field(row, JOB_ID));
    }
}

static const char *name_of(GHashTable *names, const db_row *row, int column)
{
    const char *name =
        g_hash_table_lookup(names, GUINT_TO_POINTER(db_number(row, column, G_MAXUINT32)));
    return name ? name : "";
}

static void read_names(const db_row *row, const db_context *context, slurm_run *run)
{
    job_record *job = &run->job;
    job->cluster = context->selection->cluster->name;
    job->user =
        slurm_owner(context->owners, name_of(context->selection->users, row, JOB_ASSOCIATION),
                    db_number(row, JOB_UID, G_MAXUINT32));
    job->qos = name_of(context->catalog->qos_names, row, JOB_QOS);
    job->account = slurm_run_keep(run, db_field(row, JOB_ACCOUNT));
    job->partition = slurm_run_keep(run, db_field(row, JOB_PARTITION));
    job->name = slurm_run_keep(run, db_field(row, JOB_NAME));
    job->comment = slurm_run_keep(run, db_field(row, JOB_COMMENT));
}

static void read_allocation(const db_row *row, const db_context *context, slurm_run *run)
{
    allocation held = parse_allocation(db_field(row, JOB_TRES), context->catalog);
    run->job.cores = held.cpus;
    run->job.nodes = held.nodes > 0 ? held.nodes : db_number(row, JOB_NODES, COUNT_LIMIT);
    run->job.gpus = held.gpus;

    guint64 asked = 0;
    span_to_unsigned(db_field(row, JOB_MEMORY_ASKED), &asked);
    run->request.allocated_bytes = MAX(held.memory_bytes, 0);
    run->request.asked_bytes = bytes_of_mib(asked & ~MEMORY_PER_CPU);
    run->request.asked_for = asked & MEMORY_PER_CPU ? SCOPE_CORE : SCOPE_NODE;
    if (context->selection->query->detail)
        run->request.asked_cpus = db_number(row, DETAIL_CPUS_ASKED, COUNT_LIMIT);
}

gboolean db_row_job(const db_row *row, const db_context *context, slurm_run *run)
{
    slurm_run_reset(run);
    job_record *job = &run->job;
    job->state = decode_state(db_number(row, JOB_STATE, G_MAXUINT32));
    gint64 start = time_of(row, JOB_START);
    gint64 end = time_of(row, JOB_END);
    /* A job that was cancelled in the queue has a start time too, but no allocation. */
    if (db_field(row, JOB_TRES).length == 0 || start == UNKNOWN ||
        (end == UNKNOWN && !job_is_running(job)))
        return FALSE;
    if (end == UNKNOWN)
        end = g_get_real_time() / G_USEC_PER_SEC;
    else if (job_is_running(job))
        job->state = STATE_UNKNOWN;
    slurm_run_set_times(run, time_of(row, JOB_SUBMIT), start, end,
                        db_number(row, JOB_SUSPENDED, TIME_LIMIT_S));
    read_ids(row, run);
    read_names(row, context, run);
    read_allocation(row, context, run);
    return TRUE;
}

/* Slurm 20.11 renumbered the special steps. */
static slurm_step_kind kind_of(span id)
{
    if (span_equals(id, "-5") || span_equals(id, "-2"))
        return STEP_BATCH;
    if (span_equals(id, "-4") || span_equals(id, "-1"))
        return STEP_EXTERN;
    return span_equals(id, "-6") ? STEP_INTERACTIVE : STEP_LAUNCHED;
}

static gint64 memory_in(const db_row *row, int column)
{
    return db_parse_number(tres_find(db_field(row, column), "2"), SIZE_LIMIT_BYTES);
}

static double cpu_seconds(const db_row *row)
{
    gint64 user_s = db_number(row, STEP_USER_S, TIME_LIMIT_S);
    gint64 system_s = db_number(row, STEP_SYSTEM_S, TIME_LIMIT_S);
    gint64 rest_us = db_number(row, STEP_CPU_US, SLURM_NO_VAL - 1);
    if (user_s == UNKNOWN || system_s == UNKNOWN)
        return NAN;
    return (double)(user_s + system_s) + (double)MAX(rest_us, 0) / G_USEC_PER_SEC;
}

static void read_step_detail(const db_row *row, slurm_run *run, slurm_step *step)
{
    step->name = slurm_run_keep(run, db_field(row, DETAIL_STEP_NAME));
    gint64 position = step->nodes == 1 ? 0 : memory_in(row, DETAIL_LARGEST_NODE);
    g_autofree char *node = hostlist_nth(db_field(row, DETAIL_STEP_NODES), position);
    if (node && step->largest_bytes > 0)
        step->node = slurm_run_keep(run, span_of(node));
}

static gboolean shows_sigkill(gint64 wait_status)
{
    return (wait_status & SIGNAL_MASK) == SIGKILL ||
           wait_status == (EXIT_CHILD_KILLED << EXIT_CODE_SHIFT);
}

gboolean db_row_step(const db_row *row, const db_context *context, slurm_run *run, GError **error)
{
    if (db_field(row, STEP_ID).length == 0)
        return TRUE;
    allocation held = parse_allocation(db_field(row, STEP_TRES), context->catalog);
    slurm_step step = slurm_step_unknown;
    step.kind = kind_of(db_field(row, STEP_ID));
    step.number = db_number(row, STEP_ID, G_MAXINT32);
    step.state = decode_state(db_number(row, STEP_STATE, G_MAXUINT32));
    step.sigkilled = shows_sigkill(db_number(row, STEP_EXIT_CODE, G_MAXINT32));
    step.start = time_of(row, STEP_START);
    step.end = time_of(row, STEP_END);
    step.tasks = db_number(row, STEP_TASKS, COUNT_LIMIT);
    step.nodes = db_number(row, STEP_NODES, COUNT_LIMIT);
    step.cpus = held.cpus;
    step.limit_bytes = held.memory_bytes;
    step.largest_bytes = memory_in(row, STEP_LARGEST);
    step.smallest_bytes = memory_in(row, STEP_SMALLEST);
    step.total_bytes = memory_in(row, STEP_TOTAL);
    if (step.end != UNKNOWN)
        step.cpu_s = cpu_seconds(row);
    if (context->selection->query->detail)
        read_step_detail(row, run, &step);
    return slurm_run_add_step(run, &step, error);
}

#include "source/pbs/record.h"

#include "source/pbs/values.h"
#include "util/error.h"

#define DEFAULT_PROJECT "_pbs_project_default"

/* A job's wall time may pass the time between its start and end by this much through rounding
 * and the clocks of two hosts. */
#define CLOCK_SLACK_S (2 * MINUTE_S)

/* Exit statuses. One above EXIT_SIGNALLED is death by a signal. */
#define EXIT_SIGNALLED 256
#define EXIT_TERMINATED (EXIT_SIGNALLED + 15)
#define EXIT_KILLED (EXIT_SIGNALLED + 9)
#define TORQUE_OVER_MEMORY (-10)
#define TORQUE_OVER_WALLTIME (-11)
#define TORQUE_OVER_CPUT (-12)
#define PRO_RERUN (-11)
#define PRO_OVER_VMEM (-26)
#define PRO_OVER_MEM (-27)
#define PRO_OVER_CPUT (-28)
#define PRO_OVER_WALLTIME (-29)

static span before(span text, char separator)
{
    span piece = text;
    span_next(&text, separator, &piece);
    return piece;
}

static void count_resources(const pbs_fields *fields, const pbs_values *values, job_record *job)
{
    const gint64 *number = values->number;
    const pbs_layout *layout = &values->layout;
    gint64 hosts = 0;
    gint64 slots = 0;
    pbs_hosts_count(fields->value[PBS_EXEC_HOST], &hosts, &slots);

    /* PBS Pro's ncpus is the job's total. In Torque ncpus=1 can stand beside ppn=4. */
    gint64 cores = values->dialect == SCHEDULER_PBS ? number[PBS_NCPUS] : 0;
    if (cores <= 0)
        cores = layout->cores;
    if (cores <= 0)
        cores = MAX(MAX(slots, layout->chunks), MAX(number[PBS_NCPUS], number[PBS_PROCS]));
    gint64 nodes = hosts > 0 ? hosts : MAX(number[PBS_NODECT], layout->chunks);
    job->cores = cores > 0 ? cores : UNKNOWN;
    job->nodes = nodes > 0 ? nodes : UNKNOWN;
    job->gpus = layout->gpus > 0 ? MAX(number[PBS_NGPUS], layout->gpus) : number[PBS_NGPUS];
}

static gint64 bytes_requested(const pbs_values *values, pbs_field field, gint64 cores)
{
    switch (field) {
    case PBS_PMEM:
    case PBS_PVMEM:
        return size_times(values->number[field], MAX(cores, 1));
    case PBS_SELECT:
    case PBS_TASKS:
        return field == values->layout_field ? values->layout.bytes : UNKNOWN;
    default:
        return values->number[field];
    }
}

/* Real memory is judged where the job asks for any, unless address space is what ran out. */
static pbs_field choose_request(const pbs_values *values, gint64 cores)
{
    static const pbs_field order[] = {PBS_MEM,  PBS_SELECT, PBS_TASKS,
                                      PBS_PMEM, PBS_VMEM,   PBS_PVMEM};
    gint64 vmem = values->number[PBS_VMEM];
    gboolean vmem_ran_out =
        values->dialect == SCHEDULER_PBS
            ? values->exit_status == PRO_OVER_VMEM
            : values->exit_status == TORQUE_OVER_MEMORY && values->number[PBS_USED_VMEM] > vmem;
    if (vmem > 0 && vmem_ran_out)
        return PBS_VMEM;
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (bytes_requested(values, order[i], cores) > 0)
            return order[i];
    return PBS_FIELDS;
}

/* Sets a request that is made chunk by chunk, and appends its name. */
static void set_chunk_request(const pbs_fields *fields, const pbs_values *values,
                              pbs_record *record, GString *name)
{
    request_form *form = &record->job.request;
    span text = fields->value[values->layout_field];
    pbs_layout layout = values->layout;
    if (values->layout_field == PBS_TASKS) {
        pbs_tasks_append_name(name, text, layout.largest_bytes);
    } else {
        const char *resource = form->kind == MEMORY_VIRTUAL ? "vmem" : "mem";
        if (form->kind == MEMORY_VIRTUAL && !pbs_select_parse(text, resource, &layout))
            layout = (pbs_layout){.chunks = values->layout.chunks};
        pbs_select_append_name(name, text, resource, layout.largest_bytes);
    }
    /* Among unequal chunks the largest is the unit, so that it scales with the total. */
    form->scope = SCOPE_NODE;
    form->units = layout.largest_bytes > 0 ? record->job.requested_bytes / layout.largest_bytes
                                           : layout.chunks;
    form->units = CLAMP(form->units, 1, MAX(layout.chunks, 1));
    /* Chunks packed on one host share one limit. */
    record->shares = span_contains(fields->value[PBS_PLACE], "pack") ? 1 : form->units;
}

static void set_request(const pbs_fields *fields, const pbs_values *values, pbs_record *record,
                        GString *name)
{
    job_record *job = &record->job;
    pbs_field field = record->request_field = choose_request(values, job->cores);
    if (field != PBS_FIELDS)
        job->requested_bytes = bytes_requested(values, field, job->cores);
    gboolean is_virtual = field == PBS_VMEM || field == PBS_PVMEM;
    job->request.kind = is_virtual ? MEMORY_VIRTUAL : MEMORY_RESIDENT;

    if (field == PBS_PMEM || field == PBS_PVMEM) {
        g_string_append(name, is_virtual ? "pvmem" : "pmem");
        job->request.scope = SCOPE_CORE;
        record->shares = job->request.units = MAX(job->cores, 1);
    } else if (values->layout_field == PBS_SELECT ||
               (values->layout_field == PBS_TASKS && (field == PBS_TASKS || field == PBS_FIELDS))) {
        set_chunk_request(fields, values, record, name);
    } else {
        g_string_append(name, is_virtual ? "vmem" : "mem");
        job->request.scope = SCOPE_JOB;
        job->request.units = 1;
        /* Torque's cgroups give each node an equal part. */
        record->shares = MAX(job->nodes, 1);
    }
}

static void set_peak(const pbs_values *values, pbs_record *record)
{
    job_record *job = &record->job;
    const gint64 *number = values->number;
    job->resident_bytes = number[PBS_USED_MEM] > 0 ? number[PBS_USED_MEM] : UNKNOWN;
    job->virtual_bytes = number[PBS_USED_VMEM] > 0 ? number[PBS_USED_VMEM] : UNKNOWN;
    gboolean is_virtual = job->request.kind == MEMORY_VIRTUAL;
    job->peak_kind = job->request.kind;
    job->peak_bytes = is_virtual ? job->virtual_bytes : job->resident_bytes;
    if (job->peak_bytes == UNKNOWN)
        return;

    /* Only the total is recorded, so any one share may have held all of it, up to its limit. */
    job->node_peak_bytes = job->peak_bytes;
    job->need_bytes = size_times(job->peak_bytes, record->shares);
    if (job->requested_bytes > 0)
        job->need_bytes = MIN(job->need_bytes, MAX(job->requested_bytes, job->peak_bytes));
}

static job_state state_of_limit(const pbs_values *values)
{
    gint64 status = values->exit_status;
    /* In PBS Pro -10 is a bad user id: such a job has used nothing. */
    if (status == TORQUE_OVER_MEMORY &&
        (values->dialect == SCHEDULER_TORQUE || values->number[PBS_USED_MEM] > 0))
        return STATE_OUT_OF_MEMORY;
    if (values->dialect == SCHEDULER_TORQUE)
        return status == TORQUE_OVER_WALLTIME || status == TORQUE_OVER_CPUT ? STATE_TIMEOUT
                                                                            : STATE_FAILED;
    if (status == PRO_OVER_MEM || status == PRO_OVER_VMEM)
        return STATE_OUT_OF_MEMORY;
    if (status == PRO_OVER_WALLTIME || status == PRO_OVER_CPUT)
        return STATE_TIMEOUT;
    return status == PRO_RERUN ? STATE_REQUEUED : STATE_FAILED;
}

/* Before its limits had statuses of their own PBS Pro sent SIGTERM, as qdel does. The kernel
 * sends SIGKILL at a cgroup's limit. */
static job_state state_of_signal(const pbs_values *values, const job_record *job)
{
    gint64 status = values->exit_status;
    const gint64 *number = values->number;
    if (number[PBS_WALLTIME] > 0 && number[PBS_USED_WALLTIME] >= number[PBS_WALLTIME])
        return STATE_TIMEOUT;
    gint64 request = job->requested_bytes;
    if (status == EXIT_TERMINATED)
        return values->dialect == SCHEDULER_PBS && request > 0 && job->peak_bytes > request
                   ? STATE_OUT_OF_MEMORY
                   : STATE_CANCELLED;
    return request > 0 && job->peak_bytes >= request - request / 20 ? STATE_OUT_OF_MEMORY
                                                                    : STATE_FAILED;
}

static void set_outcome(const pbs_fields *fields, const pbs_values *values, pbs_record *record)
{
    job_record *job = &record->job;
    gint64 status = record->exit_status = values->exit_status;
    if (!pbs_has(fields, PBS_EXIT_STATUS)) {
        job->state = STATE_UNKNOWN;
    } else if (status < 0) {
        job->state = state_of_limit(values);
    } else if (status == EXIT_TERMINATED || status == EXIT_KILLED || status == EXIT_CHILD_KILLED) {
        job->state = state_of_signal(values, job);
        record->kill_inferred = job->state == STATE_OUT_OF_MEMORY;
    } else {
        job->state = status == 0 ? STATE_COMPLETED : STATE_FAILED;
    }
}

static void set_times(const pbs_values *values, pbs_record *record)
{
    job_record *job = &record->job;
    const gint64 *number = values->number;
    job->submit = number[PBS_CREATED] > 0 ? number[PBS_CREATED] : UNKNOWN;
    job->start = number[PBS_START] > 0 ? number[PBS_START] : UNKNOWN;
    job->elapsed_s = number[PBS_USED_WALLTIME];
    job->cpu_s = number[PBS_USED_CPUT];
    if (job_is_running(job))
        return;

    /* A server that keeps no end time last changed the job when it ended. */
    job->end = number[PBS_END] > 0 ? number[PBS_END] : number[PBS_MODIFIED];
    /* Grid sites scale both times to a standard CPU, with $wallmult and $cputmult. */
    record->times_scaled = job->start > 0 && job->end >= job->start &&
                           job->elapsed_s > job->end - job->start + CLOCK_SLACK_S;
    if (record->times_scaled)
        job->elapsed_s = job->cpu_s = UNKNOWN;
}

/* storage holds the request's name already. */
static void set_texts(const pbs_fields *fields, GString *storage, job_record *job)
{
    const span *value = fields->value;
    span server = fields->id;
    span number = server;
    span_next(&server, '.', &number);
    gboolean use_project =
        !pbs_has(fields, PBS_ACCOUNT) && !span_equals(value[PBS_PROJECT], DEFAULT_PROJECT);
    const struct {
        const char **target;
        span text;
    } texts[] = {
        {&job->job_id, number},
        {&job->cluster, before(server.text ? server : value[PBS_SERVER], '.')},
        {&job->user, pbs_has(fields, PBS_USER) ? value[PBS_USER] : before(value[PBS_OWNER], '@')},
        {&job->account, value[use_project ? PBS_PROJECT : PBS_ACCOUNT]},
        {&job->partition, value[PBS_QUEUE]},
        {&job->name, value[PBS_NAME]},
    };
    size_t used = storage->len + 1;
    size_t size = used;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += texts[i].text.length + 1;
    g_string_set_size(storage, size);
    job->request.name = storage->str;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        span text = texts[i].text;
        char *place = storage->str + used;
        if (text.length > 0)
            memcpy(place, text.text, text.length);
        place[text.length] = '\0';
        *texts[i].target = place;
        used += text.length + 1;
    }
    span sequence = before(number, '[');
    if (sequence.length < number.length)
        span_to_integer(sequence, G_MAXINT64, &job->array_id);
}

static gboolean has_state(const pbs_fields *fields, const char *letters)
{
    span state = fields->value[PBS_STATE];
    return state.length == 1 && state.text[0] && strchr(letters, g_ascii_toupper(state.text[0]));
}

static gboolean has_run(const pbs_fields *fields, const pbs_values *values)
{
    if (pbs_has(fields, PBS_STATE) && !has_state(fields, "CFX"))
        return has_state(fields, "RESU");
    return values->number[PBS_START] > 0 || values->number[PBS_USED_WALLTIME] > 0 ||
           values->number[PBS_USED_MEM] > 0;
}

pbs_outcome pbs_record_build(const pbs_fields *fields, GString *storage, pbs_record *record,
                             GError **error)
{
    if (span_contains(fields->id, "[]"))
        return PBS_RECORD_NONE;
    pbs_values values;
    if (!pbs_values_parse(fields, &values, error))
        return PBS_RECORD_MALFORMED;
    if (!has_run(fields, &values))
        return PBS_RECORD_NONE;

    *record = (pbs_record){.job = job_unknown};
    job_record *job = &record->job;
    job->scheduler = values.dialect;
    count_resources(fields, &values, job);
    set_request(fields, &values, record, g_string_truncate(storage, 0));
    set_texts(fields, storage, job);
    set_peak(&values, record);
    if (has_state(fields, "RESU"))
        job->state = has_state(fields, "RE") ? STATE_RUNNING : STATE_SUSPENDED;
    else
        set_outcome(fields, &values, record);
    set_times(&values, record);

    if (job->end != UNKNOWN && job->end < job->start) {
        error_set(error, "job %s ends before it starts", job->job_id);
        return PBS_RECORD_MALFORMED;
    }
    return PBS_RECORD_JOB;
}

void pbs_record_move_texts(pbs_record *record, const GString *storage, char *place)
{
    job_record *job = &record->job;
    const char **texts[] = {&job->request.name, &job->job_id,    &job->cluster, &job->user,
                            &job->account,      &job->partition, &job->name};
    memcpy(place, storage->str, storage->len);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = place + (*texts[i] - storage->str);
}

#include "model/job_detail.h"
#include "source/pbs/record.h"
#include "source/pbs/resources.h"
#include "util/size.h"

typedef struct {
    pbs_field field;
    const char *meaning;
} field_meaning;

static const field_meaning limits[] = {
    {PBS_MEM, "real memory for the whole job"},
    {PBS_PMEM, "real memory for each process"},
    {PBS_VMEM, "address space for the whole job"},
    {PBS_PVMEM, "address space for each process"},
};

static const field_meaning usages[] = {
    {PBS_USED_MEM, "RAM, over all of the job's processes and nodes"},
    {PBS_USED_VMEM, "address space, which counts memory that was reserved and never touched"},
};

static label size_of(const pbs_fields *fields, const pbs_record *record, pbs_field field)
{
    gint64 bytes = UNKNOWN;
    pbs_size_parse(fields->value[field], record->job.scheduler, &bytes);
    return size_label_precise(bytes);
}

static void explain_chunks(job_detail *detail, const pbs_fields *fields, const pbs_record *record)
{
    span select = fields->value[PBS_SELECT];
    gboolean asked = record->request_field != PBS_FIELDS;
    if (record->request_field == PBS_TASKS)
        job_detail_remark(detail, TOPIC_REQUEST, "%.*s gives memory to each task: %s in all.",
                          SPAN_FORMAT(fields->value[PBS_TASKS]),
                          size_label_precise(record->job.requested_bytes).text);
    else if (asked && span_contains(select, "mem="))
        job_detail_remark(detail, TOPIC_REQUEST,
                          "select=%.*s gives memory to each chunk: %s in all.", SPAN_FORMAT(select),
                          size_label_precise(record->job.requested_bytes).text);
    else if (asked && record->job.request.scope == SCOPE_NODE && select.length > 0)
        job_detail_remark(detail, TOPIC_REQUEST,
                          "select=%.*s names no memory, so the figure is the site's default.",
                          SPAN_FORMAT(select));
}

static void explain_request(job_detail *detail, const pbs_fields *fields, const pbs_record *record)
{
    const job_record *job = &record->job;
    if (record->request_field == PBS_FIELDS)
        job_detail_remark(detail, TOPIC_REQUEST, "The job asked for no memory.");
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        pbs_field field = limits[i].field;
        if (!pbs_has(fields, field))
            continue;
        gboolean judged = field == record->request_field;
        job_detail_remark(detail, judged ? TOPIC_REQUEST : TOPIC_FIELD, "%s = %.*s is %s of %s%s.",
                          pbs_field_key(field), SPAN_FORMAT(fields->value[field]),
                          size_of(fields, record, field).text, limits[i].meaning,
                          judged ? "" : ": a further limit, which the advice leaves alone");
    }
    if (job->request.scope == SCOPE_CORE && job->request.units > 1)
        job_detail_remark(detail, TOPIC_REQUEST, "With one process on each of %s, that is %s.",
                          label_plural(job->request.units, "core").text,
                          size_label_precise(job->requested_bytes).text);
    explain_chunks(detail, fields, record);
}

static void explain_peak(job_detail *detail, const pbs_record *record)
{
    const job_record *job = &record->job;
    gboolean is_virtual = job->request.kind == MEMORY_VIRTUAL;
    if (job->peak_bytes == UNKNOWN) {
        job_detail_remark(detail, TOPIC_PEAK,
                          "No peak is recorded. PBS samples a job now and then, so a short run "
                          "or a failed start leaves none.");
        return;
    }
    job_detail_remark(detail, TOPIC_PEAK, "The peak is %s",
                      is_virtual ? "resources_used.vmem, because the request limits address space."
                                 : "resources_used.mem. Address space (vmem) does not size a "
                                   "request for real memory.");
    if (record->shares > 1)
        job_detail_remark(detail, TOPIC_PEAK,
                          "PBS records only the total, while the request is divided into %s. "
                          "Advice allows for any one of them holding all of it, up to its limit.",
                          label_plural(record->shares, "share").text);
}

static const char *exit_meaning(const pbs_record *record)
{
    switch (record->job.state) {
    case STATE_COMPLETED:
        return "the job script succeeded";
    case STATE_OUT_OF_MEMORY:
        return record->kill_inferred
                   ? "a signal ended the job at its memory limit, so it counts as killed for memory"
                   : "PBS killed the job for passing its memory limit";
    case STATE_TIMEOUT:
        return "the job was ended for passing its time limit";
    case STATE_CANCELLED:
        return "SIGTERM ended the job, as after qdel";
    case STATE_REQUEUED:
        return "the job was put back in the queue";
    default:
        return record->exit_status < 0     ? "PBS could not start the job, or lost it"
               : record->exit_status > 256 ? "a signal ended the job; its number is 256 less"
                                           : "the job script's own exit status";
    }
}

static void explain_usage(job_detail *detail, const pbs_fields *fields, const pbs_record *record)
{
    for (size_t i = 0; i < G_N_ELEMENTS(usages); i++) {
        pbs_field field = usages[i].field;
        gint64 bytes =
            field == PBS_USED_MEM ? record->job.resident_bytes : record->job.virtual_bytes;
        if (bytes > 0)
            job_detail_remark(detail, TOPIC_FIELD, "%s = %.*s is %s of %s.", pbs_field_key(field),
                              SPAN_FORMAT(fields->value[field]), size_label_precise(bytes).text,
                              usages[i].meaning);
    }
    if (record->times_scaled)
        job_detail_remark(detail, TOPIC_FIELD,
                          "resources_used.walltime = %.*s is longer than the job lasted. The node "
                          "scales its times, so they are not used.",
                          SPAN_FORMAT(fields->value[PBS_USED_WALLTIME]));
    if (pbs_has(fields, PBS_EXIT_STATUS) && !job_is_running(&record->job))
        job_detail_remark(detail, TOPIC_FIELD, "Exit_status = %" G_GINT64_FORMAT ": %s.",
                          record->exit_status, exit_meaning(record));
}

job_detail *pbs_explain(const pbs_fields *fields, const pbs_record *record)
{
    job_detail *detail = job_detail_new();
    explain_request(detail, fields, record);
    explain_peak(detail, record);
    explain_usage(detail, fields, record);
    return detail;
}

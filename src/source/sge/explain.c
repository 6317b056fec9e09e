#include "source/sge/explain.h"

#include "source/sge/outcome.h"
#include "util/size.h"

#define SIZE(bytes) size_label_precise(bytes).text

static void add_parts(job_detail *detail, const sge_run *run, const sge_peak *peak,
                      const job_record *job)
{
    for (size_t i = 0; (run->task_count > 0 || run->lacks_master) && i <= run->task_count; i++) {
        const sge_usage *usage = sge_run_part(run, i);
        gint64 total = sge_peak_part(peak, run, i);
        job_state ending = usage->failed || usage->exit_status ? STATE_FAILED : STATE_COMPLETED;
        gboolean is_master = i == 0 && !run->lacks_master;
        job_detail_add_part(
            detail,
            &(job_part){
                .name = is_master ? "master" : usage->pe_task,
                .state = is_master ? job->state : ending,
                .start = usage->start,
                .end = usage->end,
                .tasks = 1,
                .nodes = 1,
                .largest_bytes = usage->ru_maxrss_bytes > 0 ? usage->ru_maxrss_bytes : UNKNOWN,
                .total_bytes = total > 0 ? total : UNKNOWN,
                .node = usage->host,
            });
    }
}

static const char *rule_origin(const sge_resource *resource)
{
    if (resource->rule == RULE_ASSUMED)
        return "That is assumed: the records do not show the site's rule, but qconf -sc does.";
    if (resource->rule == RULE_CONFIGURED)
        return "The configuration says so.";
    return resource->unscheduled
               ? "qconf -sc says that it is not consumable, so nothing was set aside."
               : "qconf -sc says so.";
}

static void explain_request(job_detail *detail, const sge_record *master, const job_record *job)
{
    const sge_request *request = &master->request;
    const sge_resource *resource = request->resource;
    if (!resource) {
        job_detail_remark(detail, TOPIC_REQUEST,
                          "The record shows no hard request for memory. A default or a queue's "
                          "limit may have applied; records show neither.");
        return;
    }
    job_detail_remark(detail, TOPIC_REQUEST, "%s %s of %s, which counts %s. %s",
                      request->by_default ? "The job named no memory, and got the default"
                                          : "The job asked for",
                      SIZE(request->bytes), resource->name, sge_resource_scope_phrase(resource),
                      rule_origin(resource));
    if (request->master_bytes > 0)
        job_detail_remark(detail, TOPIC_REQUEST, "Its master task asked for %s instead.",
                          SIZE(request->master_bytes));
    if (resource->limits == MEMORY_VIRTUAL && job->peak_kind == MEMORY_RESIDENT)
        job_detail_remark(detail, TOPIC_REQUEST,
                          "%s limits virtual size, which was not recorded and can be many times "
                          "the resident peak. \"memreport run\" measures it.",
                          resource->name);
    if (resource->limits == MEMORY_VIRTUAL && job->state == STATE_FAILED)
        job_detail_remark(detail, TOPIC_REQUEST,
                          "An allocation that %s refuses leaves no trace in the record, and may "
                          "be why the job failed.",
                          resource->name);
}

static const char *peak_origin(const sge_record *master, const sge_peak *peak)
{
    if (peak->kind == MEMORY_VIRTUAL)
        return peak->doubt == DOUBT_WRAPPED
                   ? "The peak shown is maxvmem, a virtual size."
                   : "The peak is maxvmem, a virtual size, which overstates the RAM used.";
    if (master->maxvmem_kind == MEMORY_RESIDENT)
        return master->live_state != STATE_UNKNOWN
                   ? "The peak so far is maxvmem, which here is resident size."
                   : "The peak is the larger of maxvmem, which here is resident size, and "
                     "ru_maxrss.";
    return peak->whole_resident ? "The peak is maxrss, or ru_maxrss where that is larger."
                                : "The peak is ru_maxrss, because maxvmem is below it.";
}

static const char *const doubt_sentences[] = {
    [DOUBT_SUMMED] = "One record stands for all hosts. It adds up the peaks of the job's tasks "
                     "even if they ran in turn, so the true peak may be lower.",
    [DOUBT_UNSAMPLED] = "Sampling missed all or part of the job, so the true peak may be higher.",
    [DOUBT_OTHER_HOSTS] =
        "The record has CPU time for at most half the slots, so it may cover only the first "
        "host, as under loose integration. The true peak may be higher.",
    [DOUBT_NO_MASTER] = "These are only task records: the master's is in another file, or the job "
                        "still runs. The true peak may be higher.",
    [DOUBT_RESERVED] =
        "The site records reserved usage (ACCT_RESERVED_USAGE): maxvmem, cpu and mem repeat the "
        "request. Only ru_maxrss is real, and it covers one process.",
    [DOUBT_WRAPPED] =
        "Grid Engine 6.2u5, 6.2u4 and 6.1u7 keep each process's size in 32 bits, so it wraps "
        "around at 4 GiB (bug GE-3303), and this job shows the signs. The true peak may be many "
        "times larger, and cannot be recovered from maxvmem or mem.",
};

static void explain_peak(job_detail *detail, const sge_run *run, const sge_peak *peak,
                         const job_record *job)
{
    if (peak->high_bytes > 0 && peak->doubt != DOUBT_RESERVED)
        job_detail_remark(detail, TOPIC_PEAK, "%s", peak_origin(run->master, peak));
    if (run->task_count > 0)
        job_detail_remark(detail, TOPIC_PEAK,
                          "Of the %s, those that ran at the same time add up to at most %s, and "
                          "to %s on the busiest host. Each repeats the whole job's request, "
                          "which counts once.",
                          label_plural((gint64)run->task_count + 1, "record").text,
                          SIZE(peak->high_bytes), SIZE(peak->host_bytes));
    else if (peak->doubt == DOUBT_NONE &&
             peak->low_bytes < peak->high_bytes - peak->high_bytes / 50)
        job_detail_remark(detail, TOPIC_PEAK,
                          "The sum counts memory that processes share once for each of them, so "
                          "the true peak lies between %s and %s.",
                          SIZE(peak->low_bytes), SIZE(peak->high_bytes));
    if (peak->doubt != DOUBT_NONE)
        job_detail_remark(detail, TOPIC_PEAK, "%s", doubt_sentences[peak->doubt]);
    if (sge_outcome_is_unclear(run, job->state))
        job_detail_remark(detail, TOPIC_PEAK,
                          "A limit on time or memory killed it; the record does not show which.");
    if (run->task_count == 0 && *run->master->usage.host)
        job_detail_remark(detail, TOPIC_PEAK, "Its script %s on %s.",
                          job_is_running(job) ? "runs" : "ran", run->master->usage.host);
}

static void explain_fields(job_detail *detail, const sge_run *run, const job_record *job)
{
    const sge_record *master = run->master;
    const sge_usage *usage = &master->usage;
    const char *whose = run->task_count > 0 && !run->lacks_master ? "The master's " : "";
    if (usage->maxvmem_bytes > 0)
        job_detail_remark(detail, TOPIC_FIELD,
                          "%smaxvmem %s is the highest sampled sum of the processes' %s sizes.",
                          whose, SIZE(usage->maxvmem_bytes),
                          memory_kind_words[master->maxvmem_kind]);
    if (usage->maxrss_bytes > 0)
        job_detail_remark(detail, TOPIC_FIELD,
                          "%smaxrss %s is the highest sampled sum of their resident sizes.", whose,
                          SIZE(usage->maxrss_bytes));
    if (usage->maxpss_bytes > 0)
        job_detail_remark(detail, TOPIC_FIELD,
                          "%smaxpss %s is the same, with shared memory counted once.", whose,
                          SIZE(usage->maxpss_bytes));
    if (usage->ru_maxrss_bytes > 0)
        job_detail_remark(detail, TOPIC_FIELD,
                          "%sru_maxrss %" G_GINT64_FORMAT
                          " is in KiB: the largest single process's resident peak, %s.",
                          whose, usage->ru_maxrss_bytes / KIB, SIZE(usage->ru_maxrss_bytes));
    if (usage->mem > 0 && usage->cpu_s > 0) {
        char mem[G_ASCII_DTOSTR_BUF_SIZE];
        char cpu[G_ASCII_DTOSTR_BUF_SIZE];
        double mean = MIN(usage->mem / usage->cpu_s * GIB, (double)SIZE_LIMIT_BYTES);
        job_detail_remark(detail, TOPIC_FIELD,
                          "%smem %s is GiB x CPU seconds, not a size. Divided by cpu %s it gives "
                          "%s, a mean for one process and not a peak.",
                          whose, g_ascii_formatd(mem, sizeof mem, "%.3f", usage->mem),
                          g_ascii_formatd(cpu, sizeof cpu, "%.3f", usage->cpu_s),
                          SIZE((gint64)mean));
    }
    if (!run->lacks_master && (usage->failed != 0 || usage->exit_status != 0))
        job_detail_remark(detail, TOPIC_FIELD,
                          "failed %" G_GINT64_FORMAT " and exit_status %" G_GINT64_FORMAT
                          ", set against the limits that the job asked for, give %s.",
                          usage->failed, usage->exit_status, job_state_words[job->state]);
}

job_detail *sge_explain(const sge_run *run, const sge_peak *peak, const job_record *job)
{
    job_detail *detail = job_detail_new();
    add_parts(detail, run, peak, job);
    explain_request(detail, run->master, job);
    explain_peak(detail, run, peak, job);
    explain_fields(detail, run, job);
    return detail;
}

#include "source/sge/run.h"

#include <math.h>

#include "source/sge/explain.h"
#include "source/sge/outcome.h"

/* Two numbers of ten digits, a dot and a NUL. */
#define ID_BYTES 24

static char *prepend_number(char *end, guint32 number)
{
    do
        *--end = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    return end;
}

/* printf would cost a fifth of the time of a large read. */
static const char *spell_id(const sge_record *record, char buffer[ID_BYTES])
{
    if (*record->odd_id)
        return record->odd_id;
    char *start = buffer + ID_BYTES - 1;
    *start = '\0';
    if (record->task > 0) {
        start = prepend_number(start, (guint32)record->task);
        *--start = '.';
    }
    return prepend_number(start, (guint32)record->job);
}

static gint64 known(gint64 figure)
{
    return figure > 0 ? figure : UNKNOWN;
}

static void set_identity(job_record *job, const sge_site *site, const sge_record *master)
{
    job->scheduler = SCHEDULER_GRIDENGINE;
    job->cluster = site->cluster;
    job->array_id = master->task > 0 ? master->job : UNKNOWN;
    job->user = master->owner;
    job->account = master->account;
    job->partition = master->queue;
    job->name = master->name;
    job->submit = known(master->submit);
    job->start = known(master->usage.start);
    job->end = known(master->usage.end);
    job->cores = known(master->slots);
}

static void set_peak(job_record *job, const sge_run *run, const sge_peak *peak)
{
    static const peak_quality qualities[] = {
        [DOUBT_NONE] = PEAK_MEASURED,     [DOUBT_SUMMED] = PEAK_BOUNDED,
        [DOUBT_UNSAMPLED] = PEAK_PARTIAL, [DOUBT_OTHER_HOSTS] = PEAK_PARTIAL,
        [DOUBT_NO_MASTER] = PEAK_PARTIAL, [DOUBT_RESERVED] = PEAK_SUSPECT,
        [DOUBT_WRAPPED] = PEAK_SUSPECT,
    };
    const sge_record *master = run->master;
    if (run->task_count > 0 || !*master->pe || master->slots == 1)
        job->nodes = peak->hosts;
    job->cpu_s = llround(MIN(peak->cpu_s, (double)SIZE_LIMIT_BYTES));
    job->peak_kind = peak->kind;
    job->peak_bytes = known(peak->high_bytes);
    job->peak_low_bytes = known(peak->low_bytes);
    job->node_peak_bytes = known(peak->host_bytes);
    job->resident_bytes = known(peak->resident_bytes);
    job->virtual_bytes =
        peak->virtual_bytes >= peak->resident_bytes ? known(peak->virtual_bytes) : UNKNOWN;
    job->mean_bytes = known(peak->mean_bytes);
    job->quality = qualities[peak->doubt];
    if (job->quality != PEAK_SUSPECT && sge_outcome_is_unclear(run, job->state))
        job->quality = PEAK_PARTIAL;
}

/* The h_ and s_ resources are limits that kill. Where one is only assumed to count for each slot,
 * and the job did not prove it by outgrowing the figure typed, that figure must hold all of it. */
static gboolean may_limit_whole_job(const sge_request *request, const sge_peak *peak)
{
    const sge_resource *resource = request->resource;
    return resource && resource->rule == RULE_ASSUMED && peak->high_bytes <= request->bytes &&
           (resource->name[0] == 'h' || resource->name[0] == 's') && resource->name[1] == '_';
}

static void set_request(job_record *job, const sge_site *site, const sge_record *master,
                        const sge_peak *peak)
{
    const sge_request *request = &master->request;
    const sge_resource *resource =
        request->resource ? request->resource : sge_resources_usual(site->resources);
    /* The records do not say how many slots each host had, so they are taken to be alike. */
    if (!resource || resource->scope != SCOPE_JOB)
        job->need_bytes = size_times(peak->host_bytes, peak->hosts);
    if (!resource)
        return;
    gint64 units = sge_resource_units(resource, master->slots, peak->hosts);
    job->request = (request_form){resource->scope, units, resource->name, resource->limits,
                                  resource->unscheduled};
    if (resource->scope == SCOPE_CORE && master->slots == 0)
        return;
    job->requested_bytes = size_times(request->bytes, units);
    if (may_limit_whole_job(request, peak))
        job->need_bytes = MAX(job->need_bytes, size_times(peak->high_bytes, units));
    if (request->master_bytes > 0) {
        gint64 others = size_times(request->bytes, units - 1);
        job->requested_bytes = MIN(others + request->master_bytes, SIZE_LIMIT_BYTES);
        /* One figure for all slots cannot safely replace a larger one for the master. */
        if (units > 1 && request->master_bytes != request->bytes)
            job->need_bytes = MAX(job->need_bytes, job->requested_bytes);
    }
}

static void state_assumptions(sge_site *site, const sge_record *master, const sge_peak *peak)
{
    static const char reserved[] =
        "Some jobs recorded their reservation instead of their use (ACCT_RESERVED_USAGE); they "
        "are left out of efficiency and advice.";
    static const char summed[] =
        "A parallel job with a single record is taken to include all its hosts, as under "
        "accounting_summary.";
    read_log *log = site->request->log;
    const sge_resource *resource = master->request.resource;
    if (resource && resource->rule == RULE_ASSUMED && master->slots > 1 &&
        sge_site_first_time(site, resource))
        read_log_assume(log,
                        "%s is assumed to count %s. Give the output of qconf -sc with "
                        "--sge-complexes to use the site's own rule, and get closer advice.",
                        resource->name, sge_resource_scope_phrase(resource));
    const char *sentence = peak->doubt == DOUBT_RESERVED ? reserved
                           : peak->doubt == DOUBT_SUMMED ? summed
                                                         : NULL;
    if (sentence && sge_site_first_time(site, sentence))
        read_log_assume(log, "%s", sentence);
}

/* Advice is given in one resource, and raising that would not have saved this job. */
static void state_other_limit(sge_site *site, const sge_record *master)
{
    const sge_resource *resource = master->request.resource;
    if (resource && resource->limits != MEMORY_VIRTUAL &&
        sge_resources_limit(site->resources, "h_vmem", master, 1) > 0 &&
        sge_site_first_time(site, resource->name))
        read_log_assume(
            site->request->log,
            "Jobs that ran out of memory also had an h_vmem limit: raise it along with %s.",
            resource->name);
}

gboolean sge_run_emit(sge_site *site, const sge_run *run, GError **error)
{
    const read_request *request = site->request;
    const sge_record *master = run->master;
    char id[ID_BYTES];
    job_record job = job_unknown;
    job.job_id = spell_id(master, id);
    job.state = master->live_state;
    set_identity(&job, site, master);
    if (!query_matches(request->query, &job))
        return TRUE;

    sge_peak peak = sge_peak_of(site, run);
    job.state = sge_outcome(site, run, &peak);
    set_peak(&job, run, &peak);
    set_request(&job, site, master, &peak);
    if (job_is_running(&job))
        job.elapsed_s = known(master->live_elapsed_s);
    state_assumptions(site, master, &peak);
    if (job.state == STATE_OUT_OF_MEMORY)
        state_other_limit(site, master);
    if (!request->query->detail)
        return reader_emit(request, &job, error);

    g_autoptr(job_detail) detail = sge_explain(run, &peak, &job);
    job.detail = detail;
    return reader_emit(request, &job, error);
}

void sge_note_unstarted(const sge_site *site, const sge_record *record)
{
    const job_query *query = site->request->query;
    char id[ID_BYTES];
    job_record job = job_unknown;
    job.job_id = spell_id(record, id);
    set_identity(&job, site, record);
    if (query->job_ids && !*record->usage.pe_task && query_matches(query, &job))
        read_log_assume(site->request->log,
                        "An attempt to run job %s left no times or usage (failed %" G_GINT64_FORMAT
                        "), so it is not counted.",
                        job.job_id, record->usage.failed);
}

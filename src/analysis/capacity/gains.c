#include "analysis/capacity/gains.h"

#include "analysis/directive.h"

typedef struct {
    byte_seconds freed;
    usage_totals usage;
} workload_gain;

struct site_gains {
    const site_advisor *advisor;
    workload_gain *cuts;
    job_record run; /* what a sample says of the one being added */
};

site_gains *gains_new(const site_advisor *advisor)
{
    site_gains *gains = g_new(site_gains, 1);
    *gains = (site_gains){advisor, g_new0(workload_gain, advisor->cuts->len), job_unknown};
    return gains;
}

void gains_free(site_gains *gains)
{
    if (gains)
        g_free(gains->cuts);
    g_free(gains);
}

void gains_add(site_gains *gains, const workload_decision *decision, const sized_job *job)
{
    if (!decision || !decision->lowers)
        return;
    const job_sample *sample = job->sample;
    job_record *run = &gains->run;
    run->elapsed_s = sample->elapsed_s;
    run->cores = sample->cores;
    run->requested_bytes = sample->requested_bytes;
    run->peak_bytes = sample->peak_bytes;
    run->peak_kind = sample->peak_kind;
    run->quality = sample->quality;
    usage_add(&gains->cuts[decision->cut].usage, run);
    gains->cuts[decision->cut].freed += sized_job_freed(job);
}

void gains_merge(site_gains *gains, const site_gains *more)
{
    for (guint i = 0; i < gains->advisor->cuts->len; i++) {
        if (more->cuts[i].usage.jobs == 0)
            continue;
        gains->cuts[i].freed += more->cuts[i].freed;
        usage_merge(&gains->cuts[i].usage, &more->cuts[i].usage);
    }
}

typedef struct {
    byte_seconds freed;
    const roster_workload *work;
} ranked_cut;

static int most_freed_first(gconstpointer first, gconstpointer second)
{
    const ranked_cut *a = first;
    const ranked_cut *b = second;
    if (a->freed != b->freed)
        return COMPARE(b->freed, a->freed);
    int order = strcmp(a->work->member->user, b->work->member->user);
    order = order ? order : strcmp(a->work->name, b->work->name);
    order = order ? order
                  : COMPARE(a->work->newest_form.request.cores, b->work->newest_form.request.cores);
    return order ? order : strcmp(a->work->member->cluster, b->work->member->cluster);
}

static void report_cut(const site_gains *gains, const roster_workload *work,
                       capacity_report *report)
{
    const workload_decision *decision = &gains->advisor->decisions[work->number];
    job_record newest = job_unknown;
    const run_form *form = &work->newest_form;
    newest.scheduler = form->scheduler;
    newest.request = (request_form){form->scope, form->request.units, form->resource};
    g_autofree char *directive = directive_spell(&newest, decision->advised_bytes);
    capacity_group row = {
        .cluster = capacity_text(report, work->member->cluster),
        .name = capacity_text(report, work->name),
        .user = capacity_text(report, work->member->user),
        .directive = capacity_text(report, directive),
        .cores = form->request.cores,
        .usage = gains->cuts[decision->cut].usage,
        .freed = gains->cuts[decision->cut].freed,
    };
    capacity_append(report, TABLE_WORKLOADS, &row);
}

void gains_report(const site_gains *gains, capacity_report *report)
{
    const GPtrArray *cuts = gains->advisor->cuts;
    g_autoptr(GArray) ranked = g_array_new(FALSE, FALSE, sizeof(ranked_cut));
    for (guint i = 0; i < cuts->len; i++)
        if (gains->cuts[i].freed > 0)
            g_array_append_vals(ranked, &(ranked_cut){gains->cuts[i].freed, cuts->pdata[i]}, 1);
    g_array_sort(ranked, most_freed_first);
    for (guint i = 0; i < MIN(ranked->len, CAPACITY_WORKLOADS_LISTED); i++)
        report_cut(gains, g_array_index(ranked, ranked_cut, i).work, report);
}

#include "analysis/summary.h"

#include "analysis/groups.h"
#include "analysis/reason.h"
#include "analysis/workload.h"

typedef struct {
    group_key key; /* the user's name */
    user_report *report;
} user_group;

/* One user on one cluster. */
typedef struct {
    group_key key; /* the user_group, and the cluster */
    usage_totals usage;
    evidence runs;
    gboolean may_start_lower; /* some request is above what the site would give anyway */
} member_group;

typedef struct {
    group_key key; /* the member_group, the workload's name, and its cores */
    workload work;
} workload_group;

typedef struct {
    group_key key; /* the member_group, and the request */
    evidence runs;
    gboolean may_start_lower;
} request_group;

struct summary {
    const site_config *config;
    job_query window;
    job_query wanted;
    workload_namer *namer; /* NULL for totals only */
    group_table *users;
    group_table *members;
    group_table *workloads;
    group_table *requests;
    gint64 first_end;
    gint64 last_end;
    guint64 last_key;
};

static void clear_workload_group(gpointer group)
{
    workload_clear(&((workload_group *)group)->work);
}

summary *summary_new(const site_config *config, const job_query *window, summary_depth depth)
{
    gint64 end = window->until != QUERY_NO_END ? window->until : g_get_real_time() / G_USEC_PER_SEC;
    summary *totals = g_new(summary, 1);
    *totals = (summary){
        .config = config,
        .window = *window,
        .wanted = depth == SUMMARY_WORKLOADS ? advice_evidence_query(config, window, end) : *window,
        .namer = depth == SUMMARY_WORKLOADS ? workload_namer_new(config) : NULL,
        .users = group_table_new(sizeof(user_group), NULL),
        .members = group_table_new(sizeof(member_group), NULL),
        .workloads = group_table_new(sizeof(workload_group), clear_workload_group),
        .requests = group_table_new(sizeof(request_group), NULL),
        .first_end = G_MAXINT64,
        .last_end = UNKNOWN,
    };
    return totals;
}

const job_query *summary_query(const summary *totals)
{
    return &totals->wanted;
}

static void add_evidence(summary *totals, member_group *member, job_record *job, gboolean in_window)
{
    workload_kind kind = workload_namer_apply(totals->namer, job);
    run_facts run = run_facts_of(job, kind);
    workload_group *group = group_table_find(totals->workloads, member, job->workload, job->cores);
    workload_add(&group->work, job, kind, &run, in_window);
    totals->last_key = group->work.report->key;
    evidence_add(&member->runs, &run);

    request_group *same = group_table_find(totals->requests, member, "", job->requested_bytes);
    evidence_add(&same->runs, &run);
    if (!same->may_start_lower) {
        advice_request request = advice_request_of(totals->config, job, WORKLOAD_PLAIN);
        same->may_start_lower = advice_start_size(&advice_standard_rule, &request) > 0;
        member->may_start_lower |= same->may_start_lower;
    }
}

gboolean summary_add(job_record *job, void *data, GError **error)
{
    (void)error;
    summary *totals = data;
    user_group *user = group_table_find(totals->users, NULL, job->user, 0);
    member_group *member = group_table_find(totals->members, user, job->cluster, 0);
    gboolean in_window = query_matches(&totals->window, job);
    if (in_window) {
        usage_add(&member->usage, job);
        if (job->end >= 0)
            totals->first_end = MIN(totals->first_end, job->end);
        totals->last_end = MAX(totals->last_end, job->end);
    }
    if (totals->namer)
        add_evidence(totals, member, job, in_window);
    return TRUE;
}

guint64 summary_last_key(const summary *totals)
{
    return totals->last_key;
}

static void add_cluster(GPtrArray *clusters, const char *name)
{
    if (*name && !g_ptr_array_find_with_equal_func(clusters, name, g_str_equal, NULL))
        g_ptr_array_add(clusters, g_strdup(name));
}

static user_report *report_of(const member_group *member)
{
    return ((user_group *)member->key.parent)->report;
}

static void add_start(const member_group *member, gint64 requested_bytes, gboolean or_more,
                      const evidence *runs)
{
    start_advice start = {g_strdup(member->key.text), requested_bytes, or_more, runs->measured_runs,
                          evidence_peak(runs)};
    g_array_append_val(report_of(member)->starts, start);
}

static void finish_member(site_report *site, const member_group *member)
{
    if (member->usage.jobs == 0)
        return;
    user_group *user = member->key.parent;
    if (!user->report) {
        user->report = user_report_new(user->key.text);
        g_ptr_array_add(site->users, user->report);
    }
    usage_merge(&user->report->usage, &member->usage);
    usage_merge(&site->usage, &member->usage);
    add_cluster(user->report->clusters, member->key.text);
    add_cluster(site->clusters, member->key.text);

    gint64 threshold = advice_start_threshold(&advice_standard_rule, &member->runs);
    if (member->may_start_lower && threshold > 0)
        add_start(member, threshold, TRUE, &member->runs);
}

static void finish_request(const request_group *same)
{
    const member_group *member = same->key.parent;
    gboolean said = advice_start_for_any(&advice_standard_rule, &member->runs, same->key.number);
    if (member->usage.jobs > 0 && same->may_start_lower && !said &&
        advice_start_for_same(&advice_standard_rule, &same->runs))
        add_start(member, same->key.number, FALSE, &same->runs);
}

static void finish_workload(const summary *totals, workload_group *group)
{
    const member_group *member = group->key.parent;
    if (group->work.report->usage.jobs > 0)
        g_ptr_array_add(report_of(member)->workloads,
                        workload_finish(&group->work, totals->config, &member->runs));
}

site_report *summary_finish(summary *totals)
{
    gboolean any = totals->last_end >= 0;
    const job_query *window = &totals->window;
    site_report *site = site_report_new();
    site->since = window->since == QUERY_NO_START && any ? totals->first_end : window->since;
    site->until = window->until == QUERY_NO_END && any ? totals->last_end + 1 : window->until;

    const GPtrArray *items = group_table_items(totals->members);
    for (guint i = 0; i < items->len; i++)
        finish_member(site, items->pdata[i]);
    items = group_table_items(totals->requests);
    for (guint i = 0; i < items->len; i++)
        finish_request(items->pdata[i]);
    items = group_table_items(totals->workloads);
    for (guint i = 0; i < items->len; i++)
        finish_workload(totals, items->pdata[i]);

    site_report_sort(site);
    for (guint i = 0; i < site->users->len; i++) {
        user_report *user = site->users->pdata[i];
        user->start_text = reason_for_starts(user->starts);
    }
    return site;
}

void summary_free(summary *totals)
{
    if (!totals)
        return;
    workload_namer_free(totals->namer);
    group_table_free(totals->users);
    group_table_free(totals->members);
    group_table_free(totals->workloads);
    group_table_free(totals->requests);
    g_free(totals);
}

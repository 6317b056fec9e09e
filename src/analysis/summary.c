#include "analysis/summary.h"

#include "analysis/groups.h"
#include "analysis/overflow.h"
#include "analysis/reason.h"
#include "analysis/workload.h"

/* However many users share the limit, each has this many workloads listed. */
#define LEAST_ROOM 10

typedef struct {
    group_key key; /* the user's name */
    user_report *report;
    shortlist best;
    struct member_group *last_member; /* most users have one, which saves looking it up */
} user_group;

/* One user on one cluster. */
typedef struct member_group {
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
    summary_watcher watcher;

    guint most_workloads;
    job_overflow *overflow; /* the jobs of workloads that are not in the table */
    guint room;             /* in each user's shortlist; 0 if every workload is listed */
    workload_sink sink;     /* takes the workloads instead, if set */
    void *sink_data;
};

static void clear_user_group(gpointer group)
{
    shortlist_clear(&((user_group *)group)->best);
}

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
        .users = group_table_new(sizeof(user_group), clear_user_group),
        .members = group_table_new(sizeof(member_group), NULL),
        .workloads = group_table_new(sizeof(workload_group), clear_workload_group),
        .requests = group_table_new(sizeof(request_group), NULL),
        .first_end = G_MAXINT64,
        .last_end = UNKNOWN,
        .most_workloads = OVERFLOW_MOST_GROUPS,
        .overflow = overflow_new(),
    };
    return totals;
}

void summary_set_limit(summary *totals, guint most_workloads)
{
    totals->most_workloads = most_workloads;
}

void summary_watch(summary *totals, summary_watcher watcher)
{
    totals->watcher = watcher;
}

const job_query *summary_query(const summary *totals)
{
    return &totals->wanted;
}

static gboolean add_to_workload(summary *totals, member_group *member, const job_record *job,
                                workload_kind kind, const run_facts *run, gboolean in_window,
                                GError **error)
{
    gboolean full = group_table_items(totals->workloads)->len >= totals->most_workloads;
    workload_group *group = (full ? group_table_lookup : group_table_find)(
        totals->workloads, member, job->workload, job->cores);
    if (!group)
        return overflow_add(totals->overflow, workload_key(job), job, error);
    const summary_watcher *watcher = &totals->watcher;
    if (!group->work.report)
        workload_start(&group->work, job, watcher->note_size);
    workload_add(&group->work, job, kind, run, in_window);
    if (watcher->take_note)
        watcher->take_note(group->work.report->note, job, watcher->data);
    return TRUE;
}

static member_group *member_of(const summary *totals, const job_record *job)
{
    user_group *user = group_table_find(totals->users, NULL, job->user, 0);
    if (!user->last_member || strcmp(user->last_member->key.text, job->cluster) != 0)
        user->last_member = group_table_find(totals->members, user, job->cluster, 0);
    return user->last_member;
}

static void add_to_member(summary *totals, member_group *member, const job_record *job,
                          const run_facts *run)
{
    evidence_add(&member->runs, run);
    request_group *same = group_table_find(totals->requests, member, "", job->requested_bytes);
    evidence_add(&same->runs, run);
    if (!same->may_start_lower) {
        advice_request request = advice_request_of(totals->config, job, WORKLOAD_PLAIN);
        same->may_start_lower = advice_start_size(&advice_standard_rule, &request) > 0;
        member->may_start_lower |= same->may_start_lower;
    }
}

gboolean summary_add(job_record *job, void *data, GError **error)
{
    summary *totals = data;
    member_group *member = member_of(totals, job);
    gboolean in_window = query_matches(&totals->window, job);
    if (in_window) {
        usage_add(&member->usage, job);
        if (job->end >= 0)
            totals->first_end = MIN(totals->first_end, job->end);
        totals->last_end = MAX(totals->last_end, job->end);
    }
    if (!totals->namer)
        return TRUE;
    workload_kind kind = workload_namer_apply(totals->namer, job);
    run_facts run = run_facts_of(job, kind);
    add_to_member(totals, member, job, &run);
    return add_to_workload(totals, member, job, kind, &run, in_window, error);
}

/* A job_sink for one that was set aside. */
static gboolean add_again(job_record *job, void *data, GError **error)
{
    summary *totals = data;
    workload_kind kind = workload_namer_apply(totals->namer, job);
    run_facts run = run_facts_of(job, kind);
    return add_to_workload(totals, member_of(totals, job), job, kind, &run,
                           query_matches(&totals->window, job), error);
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
        advice_start_for_same(&advice_standard_rule, &member->runs, &same->runs))
        add_start(member, same->key.number, FALSE, &same->runs);
}

static byte_seconds weight_of(const summary *totals, const workload *work)
{
    const summary_watcher *watcher = &totals->watcher;
    if (totals->room == 0 || work->runs.killed_runs > 0)
        return WEIGHT_PINNED;
    return watcher->weigh ? watcher->weigh(work->report, watcher->data) : 0;
}

static gboolean finish_workload(const summary *totals, workload_group *group, GError **error)
{
    workload *work = &group->work;
    const member_group *member = group->key.parent;
    user_group *user = member->key.parent;
    if (work->report->usage.jobs == 0)
        return TRUE;
    workload_judge(work, totals->config, &member->runs);
    if (totals->sink) {
        work->report = workload_finish(work, totals->config, &member->runs);
        return totals->sink(work->report, totals->sink_data, error);
    }
    byte_seconds weight = weight_of(totals, work);
    if (weight == WEIGHT_PINNED)
        g_ptr_array_add(user->report->workloads,
                        workload_finish(work, totals->config, &member->runs));
    else if (shortlist_admits(&user->best, totals->room, work->report, weight))
        shortlist_add(&user->best, totals->room,
                      workload_finish(work, totals->config, &member->runs), weight);
    return TRUE;
}

static gboolean finish_workloads(void *data, GError **error)
{
    summary *totals = data;
    const GPtrArray *items = group_table_items(totals->workloads);
    for (guint i = 0; i < items->len; i++)
        if (!finish_workload(totals, items->pdata[i], error))
            return FALSE;
    group_table_empty(totals->workloads);
    return TRUE;
}

/* All but the workloads. */
static site_report *start_report(const summary *totals)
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
    return site;
}

site_report *summary_finish(summary *totals, GError **error)
{
    g_autoptr(site_report) site = start_report(totals);
    if (!overflow_is_empty(totals->overflow))
        totals->room = MAX(totals->most_workloads / MAX(site->users->len, 1), LEAST_ROOM);
    if (!overflow_drain(totals->overflow, add_again, finish_workloads, totals, error))
        return NULL;
    const GPtrArray *users = group_table_items(totals->users);
    for (guint i = 0; i < users->len; i++) {
        user_group *user = users->pdata[i];
        shortlist_finish(&user->best, totals->room, user->report);
    }

    site_report_sort(site);
    for (guint i = 0; i < site->users->len; i++) {
        user_report *user = site->users->pdata[i];
        user->start_text = reason_for_starts(user->starts);
    }
    return g_steal_pointer(&site);
}

gboolean summary_stream(summary *totals, workload_sink sink, void *data, GError **error)
{
    if (!overflow_is_empty(totals->overflow)) {
        totals->sink = sink;
        totals->sink_data = data;
        return overflow_drain(totals->overflow, add_again, finish_workloads, totals, error);
    }
    g_autoptr(site_report) site = summary_finish(totals, error);
    for (guint i = 0; site && i < site->users->len; i++) {
        const user_report *user = site->users->pdata[i];
        for (guint k = 0; k < user->workloads->len; k++)
            if (!sink(user->workloads->pdata[k], data, error))
                return FALSE;
    }
    return site != NULL;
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
    overflow_free(totals->overflow);
    g_free(totals);
}

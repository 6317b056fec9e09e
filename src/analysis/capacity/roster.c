#include "analysis/capacity/roster.h"

#include "util/key_map.h"
#include "util/prefetch.h"
#include "util/rank.h"

struct site_roster {
    const site_config *config;
    workload_namer *namer;
    GPtrArray *members;
    key_map members_by_key;
    GStringChunk *texts; /* the members' names, and the resources */

    roster_workload *workloads;
    guint count;
    key_map workloads_by_key;
    GStringChunk *names;
    guint numbers;
    guint limit;
    guint member_limit;
    gboolean was_trimmed;

    /* Of the run that is expected. */
    workload_kind kind;
    roster_workload *work;
    roster_member *member; /* if its workload was dropped */
};

/* Trimming goes through every workload, so it waits until there are half as many again. */
static guint room_for(guint limit)
{
    return limit + limit / 2 + 1;
}

site_roster *roster_new(const site_config *config, guint workload_limit)
{
    site_roster *roster = g_new(site_roster, 1);
    *roster = (site_roster){
        .config = config,
        .namer = workload_namer_new(config),
        .members = g_ptr_array_new_with_free_func(g_free),
        .texts = g_string_chunk_new(4 * KIB),
        .workloads = g_new(roster_workload, room_for(workload_limit)),
        .names = g_string_chunk_new(64 * KIB),
        .limit = workload_limit,
        .member_limit = workload_limit,
    };
    return roster;
}

void roster_free(site_roster *roster)
{
    if (!roster)
        return;
    workload_namer_free(roster->namer);
    g_ptr_array_unref(roster->members);
    key_map_clear(&roster->members_by_key);
    g_string_chunk_free(roster->texts);
    g_free(roster->workloads);
    key_map_clear(&roster->workloads_by_key);
    g_string_chunk_free(roster->names);
    g_free(roster);
}

static roster_member *find_member(site_roster *roster, const job_record *job)
{
    guint64 key = member_key(job);
    roster_member *member = key_map_find(&roster->members_by_key, key);
    if (member)
        return member;
    member = g_new(roster_member, 1);
    *member = (roster_member){.lowest_dropped_key = G_MAXUINT64,
                              .cluster = g_string_chunk_insert_const(roster->texts, job->cluster),
                              .user = g_string_chunk_insert(roster->texts, job->user)};
    g_ptr_array_add(roster->members, member);
    key_map_add(&roster->members_by_key, key, member);
    return member;
}

static guint count_within_member_limit(const site_roster *roster)
{
    guint count = 0;
    for (guint i = 0; i < roster->members->len; i++)
        count += MIN(((roster_member *)roster->members->pdata[i])->workloads, roster->member_limit);
    return count;
}

static void lower_keys_to_member_limit(site_roster *roster)
{
    guint start = 0;
    for (guint i = 0; i < roster->members->len; i++) {
        roster_member *member = roster->members->pdata[i];
        member->gathered = start;
        start += member->workloads;
    }
    g_autofree guint64 *keys = g_new(guint64, roster->count);
    for (guint i = 0; i < roster->count; i++)
        keys[roster->workloads[i].member->gathered++] = roster->workloads[i].key;
    for (guint i = 0; i < roster->members->len; i++) {
        roster_member *member = roster->members->pdata[i];
        if (member->workloads > roster->member_limit)
            member->lowest_dropped_key = rank_select(keys + member->gathered - member->workloads,
                                                     member->workloads, roster->member_limit);
    }
}

static roster_workload *enrol(site_roster *roster, const roster_workload *draft)
{
    roster_workload *work = &roster->workloads[roster->count++];
    if (work != draft)
        *work = *draft;
    work->name = g_string_chunk_insert(roster->names, work->name);
    key_map_add(&roster->workloads_by_key, work->key, work);
    return work;
}

static void trim(site_roster *roster)
{
    while (count_within_member_limit(roster) > roster->limit)
        roster->member_limit -= (guint)divide_up(roster->member_limit, 4);
    lower_keys_to_member_limit(roster);
    roster->was_trimmed = TRUE;

    const roster_workload *end = roster->workloads + roster->count;
    GStringChunk *old_names = roster->names;
    roster->names = g_string_chunk_new(64 * KIB);
    roster->count = 0;
    key_map_empty(&roster->workloads_by_key);
    for (const roster_workload *work = roster->workloads; work < end; work++) {
        if (work->key < work->member->lowest_dropped_key) {
            enrol(roster, work);
        } else {
            evidence_merge(&work->member->runs, &work->runs);
            work->member->workloads--;
        }
    }
    g_string_chunk_free(old_names);
}

static roster_workload *find_workload(site_roster *roster, const job_record *job)
{
    guint64 key = workload_key(job);
    /* Once some are dropped most are, and the members are the smaller table. */
    roster->member = roster->was_trimmed ? find_member(roster, job) : NULL;
    if (roster->member && key >= roster->member->lowest_dropped_key)
        return NULL;
    roster_workload *work = key_map_find(&roster->workloads_by_key, key);
    if (work)
        return work;
    roster_member *member = find_member(roster, job);
    member->workloads++;
    return enrol(roster, &(roster_workload){.number = roster->numbers++,
                                            .name = job->workload,
                                            .key = key,
                                            .member = member});
}

void roster_expect(site_roster *roster, job_record *job)
{
    if (roster->count == room_for(roster->limit))
        trim(roster);
    roster->kind = workload_namer_apply(roster->namer, job);
    roster->work = find_workload(roster, job);
    if (roster->work)
        prefetch(roster->work, offsetof(roster_workload, scheduler));
}

static guint64 form_of(const job_record *job, workload_kind kind)
{
    guint64 words = job->scheduler | job->request.scope << 8 | job->request.kind << 16 | kind << 24;
    guint64 key = key_with_number(words << 32 | (guint32)job->nodes, 0);
    key = key_with_number(key, (guint64)job->request.units);
    key = key_with_number(key, (guint64)job->requested_bytes);
    return key_with_text(key_with_text(key, job->partition), job->request.name);
}

static void note_if_newest(site_roster *roster, roster_workload *work, const job_record *job)
{
    gboolean is_first = work->runs.runs == 0;
    run_age age = run_age_of(job);
    int order = is_first ? 1 : run_age_compare(age, work->newest_age);
    if (order < 0)
        return;
    guint64 form = form_of(job, roster->kind);
    if (order == 0 && form <= work->newest_form)
        return;
    work->newest_age = age;
    if (!is_first && form == work->newest_form)
        return;
    work->newest_form = form;
    work->scheduler = (guint16)job->scheduler;
    work->scope = (guint16)job->request.scope;
    work->request = advice_request_of(roster->config, job, roster->kind);
    work->resource = g_string_chunk_insert_const(roster->texts, job->request.name);
}

gint64 roster_add(site_roster *roster, const job_record *job)
{
    roster_workload *work = roster->work;
    run_facts run = run_facts_of(job, roster->kind);
    if (work)
        note_if_newest(roster, work, job);
    evidence_add(work ? &work->runs : &roster->member->runs, &run);
    return work ? work->number : UNKNOWN;
}

roster_list roster_close(site_roster *roster)
{
    if (roster->count > roster->limit || roster->was_trimmed)
        trim(roster);
    for (guint i = 0; i < roster->count; i++)
        evidence_merge(&roster->workloads[i].member->runs, &roster->workloads[i].runs);
    return (roster_list){roster->workloads, roster->count, roster->numbers};
}

#include "analysis/capacity/roster.h"

#include "util/key_map.h"
#include "util/rank.h"

#define TRIM_AHEAD 8

struct site_roster {
    GPtrArray *members;
    key_map members_by_key;
    GStringChunk *member_names;

    roster_workload *workloads;
    guint count;
    key_map workloads_by_key;
    GStringChunk *names;
    guint numbers;
    guint limit;
    guint member_limit;
};

/* Trimming goes through every workload, so it waits until there are half as many again. */
static guint room_for(guint limit)
{
    return limit + limit / 2 + 1;
}

site_roster *roster_new(guint workload_limit)
{
    site_roster *roster = g_new(site_roster, 1);
    *roster = (site_roster){
        .members = g_ptr_array_new_with_free_func(g_free),
        .member_names = g_string_chunk_new(4 * KIB),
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
    g_ptr_array_unref(roster->members);
    key_map_clear(&roster->members_by_key);
    g_string_chunk_free(roster->member_names);
    g_free(roster->workloads);
    key_map_clear(&roster->workloads_by_key);
    g_string_chunk_free(roster->names);
    g_free(roster);
}

roster_member *roster_find_member(site_roster *roster, guint64 key, const job_record *job)
{
    roster_member *member = key_map_find(&roster->members_by_key, key);
    if (member)
        return member;
    member = g_new(roster_member, 1);
    *member =
        (roster_member){.lowest_dropped_key = G_MAXUINT64,
                        .cluster = g_string_chunk_insert_const(roster->member_names, job->cluster),
                        .user = g_string_chunk_insert(roster->member_names, job->user)};
    g_ptr_array_add(roster->members, member);
    key_map_add(&roster->members_by_key, key, member);
    return member;
}

void roster_expect(const site_roster *roster, guint64 key)
{
    key_map_prefetch(&roster->workloads_by_key, key);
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

    const roster_workload *end = roster->workloads + roster->count;
    GStringChunk *old_names = roster->names;
    roster->names = g_string_chunk_new(64 * KIB);
    roster->count = 0;
    key_map_empty(&roster->workloads_by_key);
    for (const roster_workload *work = roster->workloads; work < end; work++) {
        if (end - work > TRIM_AHEAD)
            roster_expect(roster, work[TRIM_AHEAD].key);
        if (roster_may_keep(work->member, work->key)) {
            enrol(roster, work);
        } else {
            evidence_merge(&work->member->runs, &work->runs);
            work->member->workloads--;
        }
    }
    g_string_chunk_free(old_names);
}

roster_workload *roster_find(site_roster *roster, roster_member *member, guint64 key,
                             const char *name)
{
    if (roster->count == room_for(roster->limit))
        trim(roster);
    if (!roster_may_keep(member, key))
        return NULL;
    roster_workload *work = key_map_find(&roster->workloads_by_key, key);
    if (work)
        return work;
    member->workloads++;
    return enrol(roster,
                 &(roster_workload){
                     .number = roster->numbers++, .name = name, .key = key, .member = member});
}

roster_list roster_close(site_roster *roster)
{
    if (roster->numbers > roster->limit)
        trim(roster);
    for (guint i = 0; i < roster->count; i++)
        evidence_merge(&roster->workloads[i].member->runs, &roster->workloads[i].runs);
    return (roster_list){roster->workloads, roster->count, roster->numbers};
}

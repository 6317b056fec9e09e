#include "analysis/capacity/advisor.h"

#include "analysis/groups.h"
#include "analysis/workload.h"

/* One user on one cluster. */
typedef struct {
    group_key name; /* the cluster's key, and the user */
    guint64 seed;
    evidence runs;
    GTree *workloads;    /* advised_workload, highest key first; owns them */
    guint64 highest_key; /* of those; no lower than the true one */
} site_member;

struct advised_workload {
    guint64 key;
    advice_verdict verdict;
    gint64 advised_bytes;
    site_member *member;
    workload work;
    workload_report *report; /* kept if the advice is to lower */
    byte_seconds freed;      /* far from the first fields, which another thread reads */
};

struct site_advisor {
    const site_config *config;
    workload_namer *namer;
    group_table *clusters;
    group_table *members;
    GHashTable *workloads; /* by key */
    guint limit;
    guint member_limit;
};

static void free_workload(gpointer data)
{
    advised_workload *advised = data;
    workload_clear(&advised->work);
    workload_report_free(advised->report);
    g_free(advised);
}

static void clear_member(gpointer member)
{
    g_tree_unref(((site_member *)member)->workloads);
}

site_advisor *advisor_new(const site_config *config, guint workload_limit)
{
    site_advisor *advisor = g_new(site_advisor, 1);
    *advisor = (site_advisor){
        .config = config,
        .namer = workload_namer_new(config),
        .clusters = group_table_new(sizeof(group_key), NULL),
        .members = group_table_new(sizeof(site_member), clear_member),
        .workloads = g_hash_table_new(g_int64_hash, g_int64_equal),
        .limit = workload_limit,
        .member_limit = workload_limit,
    };
    return advisor;
}

void advisor_free(site_advisor *advisor)
{
    if (!advisor)
        return;
    workload_namer_free(advisor->namer);
    g_hash_table_unref(advisor->workloads);
    group_table_free(advisor->members);
    group_table_free(advisor->clusters);
    g_free(advisor);
}

static guint64 hash_number(guint64 hash, guint64 number)
{
    const guint64 odd_golden_ratio = 0x9e3779b97f4a7c15;
    hash = (hash ^ number) * odd_golden_ratio;
    return hash ^ hash >> 32;
}

static guint64 hash_text(guint64 hash, const char *text)
{
    size_t length = strlen(text);
    guint64 word = 0;
    for (hash = hash_number(hash, length); length >= sizeof word; length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = hash_number(hash, GUINT64_FROM_LE(word));
        text += sizeof word;
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (guchar)*text++;
    return hash_number(hash, word);
}

static int highest_first(gconstpointer first, gconstpointer second, gpointer unused)
{
    (void)unused;
    return COMPARE(*(const guint64 *)second, *(const guint64 *)first);
}

static site_member *find_member(site_advisor *advisor, const job_record *job)
{
    group_key *cluster = group_table_find(advisor->clusters, NULL, job->cluster, 0);
    site_member *member = group_table_find(advisor->members, cluster, job->user, 0);
    if (!member->workloads) {
        member->seed = hash_text(hash_text(0, job->cluster), job->user);
        member->workloads = g_tree_new_full(highest_first, NULL, free_workload, NULL);
        member->highest_key = G_MAXUINT64;
    }
    return member;
}

static gboolean take_first(gpointer key, gpointer value, gpointer first)
{
    (void)value;
    *(gpointer *)first = key;
    return TRUE;
}

static void trim_member(site_advisor *advisor, site_member *member)
{
    while ((guint)g_tree_nnodes(member->workloads) > advisor->member_limit) {
        advised_workload *highest = NULL;
        g_tree_foreach(member->workloads, take_first, &highest);
        member->highest_key = highest->key - 1;
        g_hash_table_remove(advisor->workloads, highest);
        g_tree_remove(member->workloads, highest);
    }
}

static void trim_site(site_advisor *advisor)
{
    const GPtrArray *members = group_table_items(advisor->members);
    while (g_hash_table_size(advisor->workloads) > advisor->limit) {
        advisor->member_limit -= (guint)divide_up(advisor->member_limit, 8);
        for (guint i = 0; i < members->len; i++)
            trim_member(advisor, members->pdata[i]);
    }
}

static advised_workload *admit(site_advisor *advisor, site_member *member, guint64 key)
{
    advised_workload *advised = g_new(advised_workload, 1);
    *advised = (advised_workload){.key = key, .member = member};
    g_hash_table_add(advisor->workloads, advised);
    g_tree_insert(member->workloads, advised, NULL);
    trim_member(advisor, member);
    trim_site(advisor);
    return advisor_find(advisor, key);
}

guint64 advisor_add(site_advisor *advisor, job_record *job, gboolean in_window)
{
    site_member *member = find_member(advisor, job);
    workload_kind kind = workload_namer_apply(advisor->namer, job);
    run_facts run = run_facts_of(job, kind);
    evidence_add(&member->runs, &run);

    guint64 key = hash_number(hash_text(member->seed, job->workload), (guint64)job->cores);
    if (key > member->highest_key)
        return key;
    advised_workload *advised = advisor_find(advisor, key);
    if (!advised)
        advised = admit(advisor, member, key);
    if (advised)
        workload_add(&advised->work, job, kind, &run, in_window);
    return key;
}

void advisor_decide(site_advisor *advisor)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, advisor->workloads);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);) {
        advised_workload *advised = item;
        advised->report = workload_finish(&advised->work, advisor->config, &advised->member->runs);
        advised->verdict = advised->report->verdict;
        advised->advised_bytes = advised->report->advised_bytes;
        if (advised->verdict != ADVICE_LOWER)
            g_clear_pointer(&advised->report, workload_report_free);
    }
}

advised_workload *advisor_find(const site_advisor *advisor, guint64 key)
{
    return g_hash_table_lookup(advisor->workloads, &key);
}

gint64 advisor_resize(const advised_workload *advised, gint64 requested_bytes)
{
    if (!advised || requested_bytes <= 0 || advised->advised_bytes <= 0)
        return requested_bytes;
    return advised->verdict == ADVICE_LOWER ? MIN(requested_bytes, advised->advised_bytes)
                                            : MAX(requested_bytes, advised->advised_bytes);
}

void advisor_credit(advised_workload *advised, byte_seconds freed)
{
    advised->freed += freed;
}

static int most_freed_first(gconstpointer first, gconstpointer second)
{
    const advised_workload *a = *(advised_workload *const *)first;
    const advised_workload *b = *(advised_workload *const *)second;
    return a->freed != b->freed ? COMPARE(b->freed, a->freed) : COMPARE(a->key, b->key);
}

void advisor_report(const site_advisor *advisor, capacity_report *report)
{
    g_autoptr(GPtrArray) gaining = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, advisor->workloads);
    for (gpointer item; g_hash_table_iter_next(&each, &item, NULL);)
        if (((advised_workload *)item)->freed > 0)
            g_ptr_array_add(gaining, item);
    g_ptr_array_sort(gaining, most_freed_first);

    for (guint i = 0; i < MIN(gaining->len, CAPACITY_WORKLOADS_LISTED); i++) {
        const advised_workload *advised = gaining->pdata[i];
        const workload_report *found = advised->report;
        capacity_group row = {
            .cluster = capacity_text(report, found->newest->cluster),
            .name = capacity_text(report, found->name),
            .user = capacity_text(report, found->newest->user),
            .directive = capacity_text(report, found->directive),
            .cores = found->newest->cores,
            .usage = found->usage,
            .freed = advised->freed,
        };
        capacity_append(report, TABLE_WORKLOADS, &row);
    }
}

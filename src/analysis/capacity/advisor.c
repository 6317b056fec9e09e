#include "analysis/capacity/advisor.h"

#include "analysis/capacity/keys.h"
#include "analysis/workload.h"

typedef struct {
    guint64 key;
    guint number;
} workload_entry;

/* One user on one cluster. */
typedef struct {
    evidence runs;
    GArray *heap;        /* a workload_entry for each workload, the highest key at the root */
    guint64 highest_key; /* any higher one has been dropped, or would be */
} site_member;

struct advised_workload {
    advice_verdict verdict;
    gint64 advised_bytes;
    guint64 key;
    guint number;
    site_member *member;
    workload work;
    workload_report *report; /* kept if the advice is to lower */
    byte_seconds freed;      /* far from the first fields, which another thread reads */
};

struct site_advisor {
    const site_config *config;
    workload_namer *namer;
    GHashTable *members;
    GHashTable *workloads; /* by key */
    GPtrArray *numbered;   /* owns them; NULL where one was dropped */
    guint limit;
    guint member_limit;
};

static void free_workload(gpointer data)
{
    advised_workload *advised = data;
    if (!advised)
        return;
    workload_clear(&advised->work);
    workload_report_free(advised->report);
    g_free(advised);
}

static void free_member(gpointer member)
{
    g_array_unref(((site_member *)member)->heap);
    g_free(member);
}

site_advisor *advisor_new(const site_config *config, guint workload_limit)
{
    site_advisor *advisor = g_new(site_advisor, 1);
    *advisor = (site_advisor){
        .config = config,
        .namer = workload_namer_new(config),
        .members = g_hash_table_new_full(NULL, NULL, NULL, free_member),
        .workloads = g_hash_table_new(NULL, NULL),
        .numbered = g_ptr_array_new_with_free_func(free_workload),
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
    g_hash_table_unref(advisor->members);
    g_hash_table_unref(advisor->workloads);
    g_ptr_array_unref(advisor->numbered);
    g_free(advisor);
}

static site_member *find_member(site_advisor *advisor, guint64 key)
{
    site_member *member = g_hash_table_lookup(advisor->members, key_as_pointer(key));
    if (member)
        return member;
    member = g_new(site_member, 1);
    *member = (site_member){.heap = g_array_new(FALSE, FALSE, sizeof(workload_entry)),
                            .highest_key = G_MAXUINT64};
    g_hash_table_insert(advisor->members, key_as_pointer(key), member);
    return member;
}

static void heap_push(GArray *heap, workload_entry entry)
{
    guint at = heap->len;
    workload_entry *entries = (workload_entry *)g_array_set_size(heap, at + 1)->data;
    for (; at > 0 && entries[(at - 1) / 2].key < entry.key; at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

static workload_entry heap_pop(GArray *heap)
{
    workload_entry *entries = (workload_entry *)heap->data;
    workload_entry root = entries[0];
    guint count = heap->len - 1;
    guint at = 0;
    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && entries[child + 1].key > entries[child].key;
        if (entries[child].key < entries[count].key)
            break;
        entries[at] = entries[child];
    }
    entries[at] = entries[count];
    g_array_set_size(heap, count);
    return root;
}

static void trim_member(site_advisor *advisor, site_member *member)
{
    while (member->heap->len > advisor->member_limit) {
        workload_entry highest = heap_pop(member->heap);
        member->highest_key = highest.key - 1;
        g_hash_table_remove(advisor->workloads, key_as_pointer(highest.key));
        g_clear_pointer(&advisor->numbered->pdata[highest.number], free_workload);
    }
}

static void trim_site(site_advisor *advisor)
{
    while (g_hash_table_size(advisor->workloads) > advisor->limit) {
        advisor->member_limit -= (guint)divide_up(advisor->member_limit, 4);
        GHashTableIter each;
        g_hash_table_iter_init(&each, advisor->members);
        for (gpointer member; g_hash_table_iter_next(&each, NULL, &member);)
            trim_member(advisor, member);
    }
}

/* Returns NULL if there is no room for it after all. */
static advised_workload *admit(site_advisor *advisor, site_member *member, guint64 key)
{
    guint number = advisor->numbered->len;
    advised_workload *advised = g_new(advised_workload, 1);
    *advised = (advised_workload){.key = key, .number = number, .member = member};
    g_ptr_array_add(advisor->numbered, advised);
    g_hash_table_insert(advisor->workloads, key_as_pointer(key), advised);
    heap_push(member->heap, (workload_entry){key, number});
    trim_member(advisor, member);
    trim_site(advisor);
    return advisor_find(advisor, number);
}

gint64 advisor_add(site_advisor *advisor, job_record *job, gboolean in_window)
{
    guint64 key = key_with_text(key_with_text(0, job->cluster), job->user);
    site_member *member = find_member(advisor, key);
    workload_kind kind = workload_namer_apply(advisor->namer, job);
    run_facts run = run_facts_of(job, kind);
    evidence_add(&member->runs, &run);

    key = key_with_number(key_with_text(key, job->workload), (guint64)job->cores);
    if (key > member->highest_key)
        return UNKNOWN;
    advised_workload *advised = g_hash_table_lookup(advisor->workloads, key_as_pointer(key));
    if (!advised)
        advised = admit(advisor, member, key);
    if (!advised)
        return UNKNOWN;
    workload_add(&advised->work, job, kind, &run, in_window);
    return advised->number;
}

void advisor_decide(site_advisor *advisor)
{
    for (guint number = 0; number < advisor->numbered->len; number++) {
        advised_workload *advised = advisor_find(advisor, number);
        if (!advised)
            continue;
        advised->report = workload_finish(&advised->work, advisor->config, &advised->member->runs);
        advised->verdict = advised->report->verdict;
        advised->advised_bytes = advised->report->advised_bytes;
        if (advised->verdict != ADVICE_LOWER)
            g_clear_pointer(&advised->report, workload_report_free);
    }
}

advised_workload *advisor_find(const site_advisor *advisor, gint64 number)
{
    return number < 0 ? NULL : advisor->numbered->pdata[number];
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
    for (gpointer item; g_hash_table_iter_next(&each, NULL, &item);)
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

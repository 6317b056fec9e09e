#include "analysis/capacity/advisor.h"

#include "analysis/advice.h"
#include "analysis/directive.h"

typedef struct {
    guint64 key;
    guint number;
} workload_entry;

/* One user on one cluster. */
typedef struct {
    evidence runs;       /* until the decision, only those of workloads that were dropped */
    GArray *heap;        /* a workload_entry for each workload, the highest key at the root */
    guint64 highest_key; /* any higher one has been dropped, or would be */
} site_member;

typedef struct {
    run_age age;
    guint64 form; /* the key of all else in the run that advice looks at */
} run_stamp;

/* Unlike the reports' workload, this is one small block that a run seldom has to look beyond:
 * with thousands of workloads, the time goes in fetching them from memory. */
typedef struct {
    run_stamp newest_stamp;
    evidence runs;
    job_record *newest; /* the newest run, or an earlier one of the same form */
    workload_kind kind;
    guint64 key;
    site_member *member;
} workload_evidence;

/* Of a workload to lower. */
typedef struct {
    const workload_evidence *work;
    gint64 advised_bytes;
    byte_seconds freed;
    usage_totals usage;
} workload_gain;

struct workload_decision {
    gint64 advised_bytes;
    workload_gain *gain; /* NULL unless the advice is to lower */
};

struct site_advisor {
    const site_config *config;
    workload_namer *namer;
    GHashTable *members;
    GHashTable *numbers;          /* of the workloads that are kept, by key */
    GPtrArray *workloads;         /* workload_evidence by number; NULL where one was dropped */
    workload_decision *decisions; /* by number */
    GPtrArray *gains;
    guint limit;
    guint member_limit;
};

static void free_workload(gpointer work)
{
    if (work)
        job_free(((workload_evidence *)work)->newest);
    g_free(work);
}

static void free_member(gpointer member)
{
    g_array_unref(((site_member *)member)->heap);
    g_free(member);
}

site_advisor *advisor_new(const site_config *config, guint workload_limit)
{
    site_advisor *advisor = g_new0(site_advisor, 1);
    advisor->config = config;
    advisor->namer = workload_namer_new(config);
    advisor->members = g_hash_table_new_full(NULL, NULL, NULL, free_member);
    advisor->numbers = g_hash_table_new(NULL, NULL);
    advisor->workloads = g_ptr_array_new_with_free_func(free_workload);
    advisor->gains = g_ptr_array_new_with_free_func(g_free);
    advisor->limit = advisor->member_limit = workload_limit;
    return advisor;
}

void advisor_free(site_advisor *advisor)
{
    if (!advisor)
        return;
    workload_namer_free(advisor->namer);
    g_hash_table_unref(advisor->members);
    g_hash_table_unref(advisor->numbers);
    g_ptr_array_unref(advisor->workloads);
    g_ptr_array_unref(advisor->gains);
    g_free(advisor->decisions);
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
        g_hash_table_remove(advisor->numbers, key_as_pointer(highest.key));
        workload_evidence *work = g_steal_pointer(&advisor->workloads->pdata[highest.number]);
        evidence_merge(&member->runs, &work->runs);
        free_workload(work);
    }
}

static void trim_site(site_advisor *advisor)
{
    while (g_hash_table_size(advisor->numbers) > advisor->limit) {
        advisor->member_limit -= (guint)divide_up(advisor->member_limit, 4);
        GHashTableIter each;
        g_hash_table_iter_init(&each, advisor->members);
        for (gpointer member; g_hash_table_iter_next(&each, NULL, &member);)
            trim_member(advisor, member);
    }
}

/* The workload may be dropped at once. */
static gint64 number_workload(site_advisor *advisor, site_member *member, guint64 key)
{
    gpointer known = NULL;
    if (key > member->highest_key)
        return UNKNOWN;
    if (g_hash_table_lookup_extended(advisor->numbers, key_as_pointer(key), NULL, &known))
        return GPOINTER_TO_UINT(known);

    guint number = advisor->workloads->len;
    workload_evidence *work = g_new(workload_evidence, 1);
    *work = (workload_evidence){.key = key, .member = member};
    g_ptr_array_add(advisor->workloads, work);
    g_hash_table_insert(advisor->numbers, key_as_pointer(key), GUINT_TO_POINTER(number));
    heap_push(member->heap, (workload_entry){key, number});
    trim_member(advisor, member);
    trim_site(advisor);
    return number;
}

static guint64 form_of(const job_record *job, workload_kind kind)
{
    guint64 words = job->scheduler | job->request.scope << 8 | job->request.kind << 16 | kind << 24;
    guint64 key = key_with_number(words << 32 | (guint32)job->nodes, 0);
    key = key_with_number(key, (guint64)job->request.units);
    key = key_with_number(key, (guint64)job->requested_bytes);
    return key_with_text(key_with_text(key, job->partition), job->request.name);
}

static void note_if_newest(workload_evidence *work, const job_record *job, workload_kind kind)
{
    run_stamp stamp = {run_age_of(job)};
    int order = work->newest ? run_age_compare(stamp.age, work->newest_stamp.age) : 1;
    if (order < 0)
        return;
    stamp.form = form_of(job, kind);
    if (order == 0 && stamp.form <= work->newest_stamp.form)
        return;
    if (!work->newest || stamp.form != work->newest_stamp.form) {
        job_free(work->newest);
        work->newest = job_copy(job);
        work->kind = kind;
    }
    work->newest_stamp = stamp;
}

gint64 advisor_add(site_advisor *advisor, job_record *job)
{
    guint64 key = member_key(job);
    site_member *member = find_member(advisor, key);
    workload_kind kind = workload_namer_apply(advisor->namer, job);
    key = workload_key(job);
    gint64 number = number_workload(advisor, member, key);
    workload_evidence *work = number < 0 ? NULL : advisor->workloads->pdata[number];
    run_facts run = run_facts_of(job, kind);
    evidence_add(work ? &work->runs : &member->runs, &run);
    if (!work)
        return UNKNOWN;
    note_if_newest(work, job, kind);
    return number;
}

void advisor_decide(site_advisor *advisor)
{
    for (guint number = 0; number < advisor->workloads->len; number++) {
        const workload_evidence *work = advisor->workloads->pdata[number];
        if (work)
            evidence_merge(&work->member->runs, &work->runs);
    }
    advisor->decisions = g_new0(workload_decision, advisor->workloads->len);
    for (guint number = 0; number < advisor->workloads->len; number++) {
        const workload_evidence *work = advisor->workloads->pdata[number];
        if (!work)
            continue;
        advice_request request = advice_request_of(advisor->config, work->newest, work->kind);
        advice given =
            advice_for_workload(&advice_standard_rule, &request, &work->runs, &work->member->runs);
        workload_decision *decision = &advisor->decisions[number];
        decision->advised_bytes = given.bytes;
        if (given.verdict == ADVICE_LOWER) {
            decision->gain = g_new(workload_gain, 1);
            *decision->gain = (workload_gain){work, given.bytes};
            g_ptr_array_add(advisor->gains, decision->gain);
        }
    }
}

const workload_decision *advisor_find(const site_advisor *advisor, gint64 number)
{
    return number >= 0 && advisor->workloads->pdata[number] ? &advisor->decisions[number] : NULL;
}

gint64 advisor_resize(const workload_decision *decision, gint64 requested_bytes)
{
    if (!decision || requested_bytes <= 0 || decision->advised_bytes <= 0)
        return requested_bytes;
    return decision->gain ? MIN(requested_bytes, decision->advised_bytes)
                          : MAX(requested_bytes, decision->advised_bytes);
}

void advisor_credit(const workload_decision *decision, const sized_job *job)
{
    if (!decision || !decision->gain)
        return;
    const job_sample *sample = job->sample;
    job_record run = job_unknown;
    run.elapsed_s = sample->elapsed_s;
    run.cores = sample->cores;
    run.requested_bytes = sample->requested_bytes;
    run.peak_bytes = sample->peak_bytes;
    run.peak_kind = (memory_kind)sample->peak_kind;
    run.quality = (peak_quality)sample->quality;
    usage_add(&decision->gain->usage, &run);
    decision->gain->freed += sized_job_freed(job);
}

static int most_freed_first(gconstpointer first, gconstpointer second)
{
    const workload_gain *a = *(workload_gain *const *)first;
    const workload_gain *b = *(workload_gain *const *)second;
    return a->freed != b->freed ? COMPARE(b->freed, a->freed) : COMPARE(a->work->key, b->work->key);
}

void advisor_report(site_advisor *advisor, capacity_report *report)
{
    g_ptr_array_sort(advisor->gains, most_freed_first);
    for (guint i = 0; i < MIN(advisor->gains->len, CAPACITY_WORKLOADS_LISTED); i++) {
        const workload_gain *gain = advisor->gains->pdata[i];
        if (gain->freed == 0)
            break;
        const job_record *newest = gain->work->newest;
        g_autofree char *directive = directive_spell(newest, gain->advised_bytes);
        capacity_group row = {
            .cluster = capacity_text(report, newest->cluster),
            .name = capacity_text(report, newest->workload),
            .user = capacity_text(report, newest->user),
            .directive = capacity_text(report, directive),
            .cores = newest->cores,
            .usage = gain->usage,
            .freed = gain->freed,
        };
        capacity_append(report, TABLE_WORKLOADS, &row);
    }
}

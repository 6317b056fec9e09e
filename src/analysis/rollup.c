#include "analysis/rollup.h"

#include <string.h>

#include "analysis/overflow.h"
#include "analysis/period.h"
#include "model/job_columns.h"
#include "util/key.h"

#define KEY(which) offsetof(rollup_row, key[which])

const column rollup_key_columns[] = {
    {"workload", COLUMN_TEXT, KEY(ROLLUP_WORKLOAD), "the name that like jobs share"},
    {"user", COLUMN_TEXT, KEY(ROLLUP_USER), "the owner's login"},
    {"account", COLUMN_TEXT, KEY(ROLLUP_ACCOUNT), "the account or project charged"},
    {"partition", COLUMN_TEXT, KEY(ROLLUP_PARTITION), "the partition or queue"},
    {"cluster", COLUMN_TEXT, KEY(ROLLUP_CLUSTER), "the cluster's name"},
    {"qos", COLUMN_TEXT, KEY(ROLLUP_QOS), "the quality of service"},
    {"state", COLUMN_TEXT, KEY(ROLLUP_STATE), "how the jobs ended"},
    {"day", COLUMN_TEXT, KEY(ROLLUP_DAY), "the local day, as 2026-01-31"},
    {"month", COLUMN_TEXT, KEY(ROLLUP_MONTH), "the local month, as 2026-01"},
    {NULL},
};

struct rollup {
    rollup_keys by;
    calendar *dates; /* NULL unless a key is a day or a month */
    GHashTable *index;
    GPtrArray *rows;
    GStringChunk *strings;
    const job_record *job; /* the one being added */
    GHashTable *workloads; /* the names that have rows; NULL unless that is a key */
    job_overflow *overflow;
    rollup_sink sink;
    void *sink_data;
};

gboolean rollup_keys_have(const rollup_keys *by, rollup_key key)
{
    for (size_t i = 0; i < by->count; i++)
        if (by->keys[i] == key)
            return TRUE;
    return FALSE;
}

GArray *rollup_columns_new(const rollup_keys *by)
{
    GArray *list = column_list_new();
    for (size_t i = 0; i < by->count; i++)
        g_array_append_val(list, rollup_key_columns[by->keys[i]]);
    column_list_append(list, usage_columns, offsetof(rollup_row, usage));
    return list;
}

/* The index is keyed by a row's array of keys. */
static guint hash_keys(gconstpointer data)
{
    const char *const *key = data;
    guint64 hash = 0;
    for (size_t i = 0; i < ROLLUP_KEYS; i++)
        if (key[i])
            hash = key_with_text(hash, key[i]);
    return (guint)hash;
}

static gboolean equal_keys(gconstpointer first, gconstpointer second)
{
    const char *const *a = first;
    const char *const *b = second;
    for (size_t i = 0; i < ROLLUP_KEYS; i++)
        if (a[i] && strcmp(a[i], b[i]) != 0)
            return FALSE;
    return TRUE;
}

rollup *rollup_new(const rollup_keys *by)
{
    rollup *totals = g_new0(rollup, 1);
    totals->by = *by;
    if (rollup_keys_have(by, ROLLUP_DAY))
        totals->dates = calendar_new(PERIOD_DAY);
    else if (rollup_keys_have(by, ROLLUP_MONTH))
        totals->dates = calendar_new(PERIOD_MONTH);
    totals->index = g_hash_table_new(hash_keys, equal_keys);
    totals->rows = g_ptr_array_new_with_free_func(g_free);
    totals->strings = g_string_chunk_new(4096);
    if (rollup_keys_have(by, ROLLUP_WORKLOAD))
        totals->workloads = g_hash_table_new(g_str_hash, g_str_equal);
    totals->overflow = overflow_new();
    return totals;
}

static rollup_row *find_row(rollup *totals, const period *part)
{
    const job_record *job = totals->job;
    const char *values[ROLLUP_KEYS] = {
        [ROLLUP_WORKLOAD] = job->workload,
        [ROLLUP_USER] = job->user,
        [ROLLUP_ACCOUNT] = job->account,
        [ROLLUP_PARTITION] = job->partition,
        [ROLLUP_CLUSTER] = job->cluster,
        [ROLLUP_QOS] = job->qos,
        [ROLLUP_STATE] = job_state_words[job->state],
        [ROLLUP_DAY] = part->day,
        [ROLLUP_MONTH] = part->month,
    };
    const char *key[ROLLUP_KEYS] = {NULL};
    for (size_t i = 0; i < totals->by.count; i++)
        key[totals->by.keys[i]] = values[totals->by.keys[i]];
    rollup_row *row = g_hash_table_lookup(totals->index, key);
    if (row)
        return row;

    row = g_new0(rollup_row, 1);
    for (size_t i = 0; i < ROLLUP_KEYS; i++)
        row->key[i] = key[i] ? g_string_chunk_insert_const(totals->strings, key[i]) : NULL;
    g_hash_table_insert(totals->index, row->key, row);
    g_ptr_array_add(totals->rows, row);
    if (totals->workloads)
        g_hash_table_add(totals->workloads, (gpointer)row->key[ROLLUP_WORKLOAD]);
    return row;
}

static void add_part(const period *part, gint64 seconds, gboolean is_last, void *data)
{
    rollup *totals = data;
    usage_totals *usage = &find_row(totals, part)->usage;
    usage_add_time(usage, totals->job, seconds);
    if (is_last)
        usage_count(usage, totals->job);
}

gboolean rollup_add(job_record *job, void *data, GError **error)
{
    static const period all_time = {0};
    rollup *totals = data;
    /* Of the keys, only workloads can be as many as the jobs. */
    if (totals->workloads && totals->rows->len >= OVERFLOW_MOST_GROUPS &&
        !g_hash_table_contains(totals->workloads, job->workload))
        return overflow_add(totals->overflow, key_with_text(0, job->workload), job, error);
    totals->job = job;
    if (totals->dates)
        period_split(totals->dates, job, add_part, totals);
    else
        add_part(&all_time, job->elapsed_s, TRUE, totals);
    return TRUE;
}

static int compare_rows(gconstpointer first, gconstpointer second, gpointer data)
{
    const rollup_keys *by = data;
    const rollup_row *a = *(const rollup_row *const *)first;
    const rollup_row *b = *(const rollup_row *const *)second;
    int order = 0;
    for (size_t i = 0; order == 0 && i < by->count; i++)
        order = strcmp(a->key[by->keys[i]], b->key[by->keys[i]]);
    return order;
}

static gboolean flush_rows(void *data, GError **error)
{
    rollup *totals = data;
    g_ptr_array_sort_with_data(totals->rows, compare_rows, &totals->by);
    for (guint i = 0; i < totals->rows->len; i++)
        if (!totals->sink(totals->rows->pdata[i], totals->sink_data, error))
            return FALSE;
    if (totals->workloads)
        g_hash_table_remove_all(totals->workloads);
    g_hash_table_remove_all(totals->index);
    g_ptr_array_set_size(totals->rows, 0);
    g_string_chunk_clear(totals->strings);
    return TRUE;
}

gboolean rollup_finish(rollup *totals, rollup_sink sink, void *data, GError **error)
{
    totals->sink = sink;
    totals->sink_data = data;
    return overflow_drain(totals->overflow, rollup_add, flush_rows, totals, error);
}

void rollup_free(rollup *totals)
{
    if (!totals)
        return;
    calendar_free(totals->dates);
    g_hash_table_unref(totals->index);
    g_ptr_array_unref(totals->rows);
    g_string_chunk_free(totals->strings);
    g_clear_pointer(&totals->workloads, g_hash_table_unref);
    overflow_free(totals->overflow);
    g_free(totals);
}

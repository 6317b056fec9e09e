#include "analysis/capacity/tally.h"

#include <math.h>

#include "analysis/groups.h"
#include "model/report.h"
#include "util/error.h"
#include "util/key_map.h"

typedef struct {
    group_key key; /* the cluster's key, and the name */
    const partition_config *limits;
    guint number;
    usage_totals usage;
} partition_total;

typedef struct {
    group_key key; /* the partition_total, and the account */
    guint number;
    usage_totals usage;
} group_total;

/* What a group's jobs take from its partition. */
typedef struct {
    guint partition;
    gboolean whole_nodes;
    gint64 core_bytes; /* on its nodes, if jobs share them and their size is known */
} group_place;

/* One for each group. */
struct tally_sums {
    byte_seconds stranded; /* these two within the period */
    byte_seconds unused;
    byte_seconds freed;
};

typedef struct {
    group_key key; /* the account */
    usage_totals usage;
    byte_seconds freed;
} account_total;

struct site_tally {
    const site_config *config;
    group_table *clusters;
    group_table *partitions;
    group_table *groups;
    key_map groups_by_key; /* spares each job a look-up in all three */
    group_place *places;
};

site_tally *tally_new(const site_config *config)
{
    site_tally *tally = g_new(site_tally, 1);
    *tally = (site_tally){config, group_table_new(sizeof(group_key), NULL),
                          group_table_new(sizeof(partition_total), NULL),
                          group_table_new(sizeof(group_total), NULL)};
    return tally;
}

void tally_free(site_tally *tally)
{
    if (!tally)
        return;
    key_map_clear(&tally->groups_by_key);
    group_table_free(tally->groups);
    group_table_free(tally->partitions);
    group_table_free(tally->clusters);
    g_free(tally->places);
    g_free(tally);
}

static node_shape shape_of(const partition_config *limits)
{
    return (node_shape){limits->node_cores, limits->node_bytes > 0 ? limits->node_bytes : UNKNOWN};
}

static group_total *open_group(site_tally *tally, const job_record *job, GError **error)
{
    group_key *cluster = group_table_find(tally->clusters, NULL, job->cluster, 0);
    partition_total *partition = group_table_find(tally->partitions, cluster, job->partition, 0);
    group_total *group = group_table_find(tally->groups, partition, job->account, 0);
    partition->limits = config_partition(tally->config, job->cluster, job->partition);
    group->number = group_table_items(tally->groups)->len - 1;
    if (group_table_items(tally->partitions)->len <= TALLY_PARTITION_LIMIT &&
        group->number < TALLY_GROUP_LIMIT)
        return group;
    error_set(error,
              "more than %d partitions, or %d pairs of account and partition; choose some with "
              "--cluster, --partition or --account",
              TALLY_PARTITION_LIMIT, TALLY_GROUP_LIMIT);
    return NULL;
}

gboolean tally_count(site_tally *tally, const job_record *job, guint *group, GError **error)
{
    guint64 key = key_with_text(partition_key(job), job->account);
    group_total *total = key_map_find(&tally->groups_by_key, key);
    if (!total) {
        total = open_group(tally, job, error);
        if (!total)
            return FALSE;
        key_map_add(&tally->groups_by_key, key, total);
    }
    usage_add(&total->usage, job);
    *group = total->number;
    return TRUE;
}

static const char *cluster_of(const partition_total *partition)
{
    return ((const group_key *)partition->key.parent)->text;
}

static int busiest_first(gconstpointer first, gconstpointer second)
{
    const partition_total *a = *(partition_total *const *)first;
    const partition_total *b = *(partition_total *const *)second;
    int order = COMPARE(b->usage.core_s, a->usage.core_s);
    order = order ? order : strcmp(cluster_of(a), cluster_of(b));
    return order ? order : strcmp(a->key.text, b->key.text);
}

static void list_partitions(const site_tally *tally, capacity_report *report)
{
    const GPtrArray *items = group_table_items(tally->partitions);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++)
        g_ptr_array_add(sorted, items->pdata[i]);
    g_ptr_array_sort(sorted, busiest_first);
    for (guint i = 0; i < sorted->len; i++) {
        partition_total *partition = sorted->pdata[i];
        partition->number = i;
        capacity_group row = {
            .cluster = capacity_text(report, cluster_of(partition)),
            .name = capacity_text(report, partition->key.text),
            .usage = partition->usage,
            .node = shape_of(partition->limits),
            .stranded_cores = NAN,
            .unused_nodes = NAN,
        };
        capacity_append(report, TABLE_PARTITIONS, &row);
        usage_merge(&capacity_summary_of(report)->usage, &partition->usage);
    }
}

void tally_close(site_tally *tally, capacity_report *report)
{
    const GPtrArray *groups = group_table_items(tally->groups);
    for (guint i = 0; i < groups->len; i++) {
        const group_total *group = groups->pdata[i];
        usage_merge(&((partition_total *)group->key.parent)->usage, &group->usage);
    }
    list_partitions(tally, report);
    tally->places = g_new(group_place, groups->len);
    for (guint i = 0; i < groups->len; i++) {
        const partition_total *partition = ((const group_key *)groups->pdata[i])->parent;
        node_shape node = shape_of(partition->limits);
        gboolean whole_nodes = partition->limits->whole_nodes;
        tally->places[i] =
            (group_place){partition->number, whole_nodes,
                          node_is_known(node) && !whole_nodes ? node_core_bytes(node) : 0};
    }
}

guint tally_partitions(const site_tally *tally)
{
    return group_table_items(tally->partitions)->len;
}

void tally_locate(const site_tally *tally, sized_job *job)
{
    const group_place *place = &tally->places[job->sample->group];
    job->partition = place->partition;
    job->whole_nodes = place->whole_nodes;
    job->core_bytes = place->core_bytes;
}

tally_sums *tally_sums_new(const site_tally *tally)
{
    return g_new0(tally_sums, group_table_items(tally->groups)->len);
}

void tally_sums_add(tally_sums *sums, const sized_job *job)
{
    const job_sample *sample = job->sample;
    tally_sums *group = &sums[sample->group];
    group->freed += sized_job_freed(job);
    group->unused += (byte_seconds)MAX(sample_unused_bytes(sample), 0) * job->stint.seconds;
    if (job->core_bytes > 0 && sample->cores > 0)
        group->stranded += (byte_seconds)job->stint.seconds *
                           stranded_bytes(job->core_bytes, sample->cores, sample->requested_bytes);
}

static void add_sums(tally_sums *sums, const tally_sums *more)
{
    sums->stranded += more->stranded;
    sums->unused += more->unused;
    sums->freed += more->freed;
}

void tally_sums_merge(const site_tally *tally, tally_sums *sums, const tally_sums *more)
{
    for (guint i = 0; i < group_table_items(tally->groups)->len; i++)
        add_sums(&sums[i], &more[i]);
}

static void report_partition(capacity_group *row, const tally_sums *sums, double period_s)
{
    row->freed = sums->freed;
    if (node_is_known(row->node) && row->usage.requested > 0 && row->usage.core_s > 0)
        row->stranded_cores =
            fraction_of((double)sums->stranded, (double)node_core_bytes(row->node) * period_s);
    if (usage_scored(&row->usage) > 0)
        row->unused_nodes = fraction_of((double)sums->unused, (double)row->node.bytes * period_s);
}

static int most_to_gain_first(gconstpointer first, gconstpointer second)
{
    const capacity_group *a = first;
    const capacity_group *b = second;
    int order = COMPARE(b->freed, a->freed);
    order = order ? order : COMPARE(b->usage.unused, a->usage.unused);
    return order ? order : strcmp(a->name, b->name);
}

static void list_accounts(const GPtrArray *accounts, capacity_report *report)
{
    for (guint i = 0; i < accounts->len; i++) {
        const account_total *sums = accounts->pdata[i];
        capacity_group row = {.name = capacity_text(report, sums->key.text),
                              .usage = sums->usage,
                              .freed = sums->freed};
        capacity_append(report, TABLE_ACCOUNTS, &row);
    }
    g_array_sort(report->tables[TABLE_ACCOUNTS], most_to_gain_first);
}

void tally_report(const site_tally *tally, const tally_sums *sums, capacity_report *report)
{
    capacity_summary *summary = capacity_summary_of(report);
    guint partitions = tally_partitions(tally);
    g_autofree tally_sums *by_partition = g_new0(tally_sums, partitions);
    group_table *by_account = group_table_new(sizeof(account_total), NULL);
    const GPtrArray *groups = group_table_items(tally->groups);
    for (guint i = 0; i < groups->len; i++) {
        const group_total *group = groups->pdata[i];
        account_total *account = group_table_find(by_account, NULL, group->key.text, 0);
        add_sums(&by_partition[tally->places[i].partition], &sums[i]);
        usage_merge(&account->usage, &group->usage);
        account->freed += sums[i].freed;
        summary->freed += sums[i].freed;
    }
    for (guint i = 0; i < partitions; i++)
        report_partition(capacity_row(report, TABLE_PARTITIONS, i), &by_partition[i],
                         (double)(summary->until - summary->since));
    list_accounts(group_table_items(by_account), report);
    group_table_free(by_account);
}

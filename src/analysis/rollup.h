/* rollup.h - totals of jobs by any combination of keys. */
#ifndef MEMREPORT_ROLLUP_H
#define MEMREPORT_ROLLUP_H

#include "model/column.h"
#include "model/usage.h"

typedef enum {
    ROLLUP_WORKLOAD, /* the job's workload must have been set */
    ROLLUP_USER,
    ROLLUP_ACCOUNT,
    ROLLUP_PARTITION,
    ROLLUP_CLUSTER,
    ROLLUP_QOS,
    ROLLUP_STATE,
    ROLLUP_DAY,
    ROLLUP_MONTH,
    ROLLUP_KEYS,
} rollup_key;

/* Over a rollup_row, in the order of rollup_key. */
extern const column rollup_key_columns[];

/* Distinct keys, the one to sort by first. */
typedef struct {
    rollup_key keys[ROLLUP_KEYS];
    size_t count;
} rollup_keys;

gboolean rollup_keys_have(const rollup_keys *by, rollup_key key);

typedef struct {
    const char *key[ROLLUP_KEYS]; /* NULL for those not chosen */
    usage_totals usage;
} rollup_row;

/* A new column list over a rollup_row: the keys, then the totals. */
GArray *rollup_columns_new(const rollup_keys *by);

typedef struct rollup rollup;

rollup *rollup_new(const rollup_keys *by);

/* A job_sink; data is the roll-up. Days and months share a job's time as period_split does. */
gboolean rollup_add(job_record *job, void *data, GError **error);

/* The row is borrowed for the call. */
typedef gboolean (*rollup_sink)(const rollup_row *row, void *data, GError **error);

/* Call once. Passes on each row, sorted by its keys; by workload, past OVERFLOW_MOST_GROUPS rows,
 * in several sorted runs. */
gboolean rollup_finish(rollup *totals, rollup_sink sink, void *data, GError **error);

/* Accepts NULL. */
void rollup_free(rollup *totals);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rollup, rollup_free)

#endif

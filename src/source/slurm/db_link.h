/* db_link.h - a connection that streams rows. The only user of libmysqlclient, MariaDB's or
 * Oracle's. Text comes as the bytes that are stored, whatever the database's character set. */
#ifndef MEMREPORT_SLURM_DB_LINK_H
#define MEMREPORT_SLURM_DB_LINK_H

#include "source/slurm/db_login.h"
#include "util/span.h"
#include "util/units.h"

typedef struct db_link db_link;

/* Why the last call failed, where a caller may go on. */
typedef enum {
    DB_FAULT_OTHER,
    DB_FAULT_NO_TABLE,
    DB_FAULT_NO_INDEX,
    DB_FAULT_DENIED,
} db_fault;

/* Borrowed until the next call on its link. */
typedef struct {
    char **values;
    const unsigned long *lengths;
} db_row;

/* NULL is empty. The text is NUL-terminated. */
static inline span db_field(const db_row *row, int index)
{
    return (span){row->values[index] ? row->values[index] : "", row->lengths[index]};
}

/* Both give UNKNOWN for anything but a number up to limit. */
static inline gint64 db_parse_number(span text, gint64 limit)
{
    gint64 number = 0;
    return span_to_integer(text, limit, &number) ? number : UNKNOWN;
}

static inline gint64 db_number(const db_row *row, int index, gint64 limit)
{
    return db_parse_number(db_field(row, index), limit);
}

db_link *db_link_open(const db_login *login, GError **error);

/* Accepts NULL. Does not wait for rows that were never read. */
void db_link_free(db_link *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(db_link, db_link_free)

/* Starts a query without waiting for it. The one before must have been read to its end. */
gboolean db_link_send(db_link *link, const char *sql, GError **error);

/* Returns 1 with a row, 0 at the end, or -1 with error set, also for a result cut short. */
int db_link_next(db_link *link, db_row *row, GError **error);

/* Runs a query and passes each row to visit. */
gboolean db_link_each(db_link *link, const char *sql, void (*visit)(const db_row *row, void *data),
                      void *data, GError **error);

/* Runs a query and returns the set of its columns, each as "table_alias.name". */
GHashTable *db_link_columns(db_link *link, const char *sql, GError **error);

db_fault db_link_fault(const db_link *link);

/* Such as "10.11.6-MariaDB". Borrowed. */
const char *db_link_server(const db_link *link);

#endif

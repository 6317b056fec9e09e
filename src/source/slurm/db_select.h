/* db_select.h - turn a query for jobs into SQL for one cluster. Users' text enters it only as
 * hexadecimal literals, which match byte for byte. */
#ifndef MEMREPORT_SLURM_DB_SELECT_H
#define MEMREPORT_SLURM_DB_SELECT_H

#include "model/query.h"
#include "source/slurm/db_catalog.h"

typedef struct {
    const db_cluster *cluster;
    const job_query *query;
    GHashTable *users;   /* by association: all, or the query's user's */
    GString *conditions; /* on the job table, j */
    const char *index;   /* the one that serves them in order of end time, or NULL */
    gboolean knows_user; /* the query's user has an association */
} db_selection;

/* Borrows cluster and query. The selection may hold more jobs than the query wants. */
db_selection *db_selection_new(db_link *link, const db_cluster *cluster, const job_query *query,
                               GError **error);

/* Accepts NULL. */
void db_selection_free(db_selection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(db_selection, db_selection_free)

/* sql/jobs.sql, to g_free, for one of several shares that hold each job once between them. */
char *db_selection_sql(const db_selection *selection, guint share, guint shares);

#endif

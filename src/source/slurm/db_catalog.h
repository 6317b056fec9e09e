/* db_catalog.h - what an accounting database holds besides jobs: its clusters, the layout of
 * their tables, and the names behind its ids. */
#ifndef MEMREPORT_SLURM_DB_CATALOG_H
#define MEMREPORT_SLURM_DB_CATALOG_H

#include "model/read_log.h"
#include "source/slurm/db_link.h"

typedef struct {
    char *name;
    gboolean deleted;
    gint64 protocol;     /* of its controller: 32 is Slurm 17.11, and each release adds one */
    gboolean indexed;    /* slurmdbd's indexes are there */
    gboolean tres_usage; /* from 18.08, in place of max_rss */
    gboolean het_jobs;   /* from 20.02, in place of pack jobs */
} db_cluster;

typedef struct {
    GPtrArray *clusters;   /* db_cluster, by name */
    GHashTable *qos_names; /* by id */
    gint64 gpu_tres;       /* the id that counts GPUs of every type, or UNKNOWN */
    GHashTable *typed_gpu_tres;
} db_catalog;

/* Covers every cluster, or the one that wanted names. */
db_catalog *db_catalog_read(db_link *link, const char *wanted, read_log *log, GError **error);

/* Accepts NULL. */
void db_catalog_free(db_catalog *catalog);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(db_catalog, db_catalog_free)

/* The text of sql/NAME.sql, to g_free, with the cluster's name for each {cluster}, and likewise
 * for the NULL-terminated pairs of placeholder and SQL that follow. */
char *db_statement(const char *name, const db_cluster *cluster, ...) G_GNUC_NULL_TERMINATED;

/* Runs a query for ids and names, and returns the names by id. */
GHashTable *db_names(db_link *link, const char *sql, GError **error);

#endif

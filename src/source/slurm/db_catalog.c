#include "source/slurm/db_catalog.h"

#include "util/resource.h"
#include "util/units.h"

#define FIRST_PROTOCOL 32

static const char *const releases[] = {"17.11", "18.08", "19.05", "20.02", "20.11",
                                       "21.08", "22.05", "23.02", "23.11", "24.05",
                                       "24.11", "25.05", "25.11", "26.05"};

static const char *lookup_placeholder(span name, va_list pairs)
{
    va_list rest;
    va_copy(rest, pairs);
    const char *value = NULL;
    for (const char *key; !value && (key = va_arg(rest, const char *));) {
        const char *sql = va_arg(rest, const char *);
        if (span_equals(name, key))
            value = sql;
    }
    va_end(rest);
    g_assert(value);
    return value;
}

char *db_statement(const char *name, const db_cluster *cluster, ...)
{
    g_autofree char *path = g_strconcat("sql/", name, ".sql", NULL);
    span rest = span_of(resource_text(path));
    GString *sql = g_string_new(NULL);
    va_list pairs;
    va_start(pairs, cluster);
    for (span text, placeholder; span_next(&rest, '{', &text);) {
        g_string_append_len(sql, text.text, (gssize)text.length);
        if (!span_next(&rest, '}', &placeholder))
            break;
        if (!span_equals(placeholder, "cluster")) {
            g_string_append(sql, lookup_placeholder(placeholder, pairs));
            continue;
        }
        /* It always stands between backticks. */
        for (const char *letter = cluster->name; *letter; letter++)
            g_string_append_len(sql, *letter == '`' ? "``" : letter, *letter == '`' ? 2 : 1);
    }
    va_end(pairs);
    return g_string_free(sql, FALSE);
}

static void add_name(const db_row *row, void *names)
{
    g_hash_table_insert(names, GUINT_TO_POINTER(db_number(row, 0, G_MAXUINT32)),
                        span_copy(db_field(row, 1)));
}

GHashTable *db_names(db_link *link, const char *sql, GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return db_link_each(link, sql, add_name, names, error) ? g_steal_pointer(&names) : NULL;
}

static void cluster_free(gpointer data)
{
    db_cluster *cluster = data;
    g_free(cluster->name);
    g_free(cluster);
}

static void add_cluster(const db_row *row, void *clusters)
{
    db_cluster *cluster = g_new0(db_cluster, 1);
    cluster->name = span_copy(db_field(row, 0));
    cluster->deleted = db_number(row, 1, G_MAXINT32) > 0;
    cluster->protocol = db_number(row, 2, G_MAXINT32) / 256;
    g_ptr_array_add(clusters, cluster);
}

static void add_gpu_tres(const db_row *row, void *data)
{
    db_catalog *catalog = data;
    gint64 id = db_number(row, 0, G_MAXINT32);
    if (span_equals(db_field(row, 1), "gpu"))
        catalog->gpu_tres = id;
    else
        g_hash_table_add(catalog->typed_gpu_tres, GINT_TO_POINTER(id));
}

static GHashTable *probe(db_link *link, const db_cluster *cluster, GError **error)
{
    const char *indexes = cluster->indexed ? "FORCE INDEX (rollup2, sacct_def2, association)" : "";
    g_autofree char *sql = db_statement("columns", cluster, "indexes", indexes, NULL);
    return db_link_columns(link, sql, error);
}

/* Releases are told apart by their columns, because convert_version_table is ambiguous. */
static gboolean read_layout(db_link *link, db_cluster *cluster, GError **error)
{
    g_autoptr(GError) cause = NULL;
    cluster->indexed = TRUE;
    g_autoptr(GHashTable) columns = probe(link, cluster, &cause);
    if (!columns && db_link_fault(link) == DB_FAULT_NO_INDEX) {
        g_clear_error(&cause);
        cluster->indexed = FALSE;
        columns = probe(link, cluster, &cause);
    }
    if (!columns) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    cluster->tres_usage = !g_hash_table_contains(columns, "s.max_rss");
    cluster->het_jobs = !g_hash_table_contains(columns, "j.pack_job_id");
    return TRUE;
}

static void log_release(read_log *log, const db_cluster *cluster)
{
    gint64 index = cluster->protocol - FIRST_PROTOCOL;
    if (index >= 0 && index < (gint64)G_N_ELEMENTS(releases))
        read_log_version(log, "Slurm %s", releases[index]);
}

static gboolean read_clusters(db_catalog *catalog, db_link *link, const char *wanted, read_log *log,
                              GError **error)
{
    GPtrArray *clusters = catalog->clusters;
    if (!db_link_each(link, resource_text("sql/clusters.sql"), add_cluster, clusters, error))
        return FALSE;
    for (guint i = 0; i < clusters->len;) {
        db_cluster *cluster = clusters->pdata[i];
        g_autoptr(GError) cause = NULL;
        if ((!wanted || g_ascii_strcasecmp(wanted, cluster->name) == 0) &&
            read_layout(link, cluster, &cause)) {
            log_release(log, clusters->pdata[i++]);
        } else if (!cause || (cluster->deleted && db_link_fault(link) == DB_FAULT_NO_TABLE)) {
            g_ptr_array_remove_index(clusters, i);
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
    return TRUE;
}

/* A copy of the job tables alone, or a grant on them alone, costs only the names of QOS. */
static gboolean read_qos(db_catalog *catalog, db_link *link, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (db_link_each(link, resource_text("sql/qos.sql"), add_name, catalog->qos_names, &cause) ||
        db_link_fault(link) == DB_FAULT_NO_TABLE || db_link_fault(link) == DB_FAULT_DENIED)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

db_catalog *db_catalog_read(db_link *link, const char *wanted, read_log *log, GError **error)
{
    g_autoptr(db_catalog) catalog = g_new(db_catalog, 1);
    *catalog = (db_catalog){g_ptr_array_new_with_free_func(cluster_free),
                            g_hash_table_new_full(NULL, NULL, NULL, g_free), UNKNOWN,
                            g_hash_table_new(NULL, NULL)};
    gboolean ok = read_clusters(catalog, link, wanted, log, error) &&
                  db_link_each(link, resource_text("sql/gpus.sql"), add_gpu_tres, catalog, error) &&
                  read_qos(catalog, link, error);
    read_log_version(log, "server %s", db_link_server(link));
    return ok ? g_steal_pointer(&catalog) : NULL;
}

void db_catalog_free(db_catalog *catalog)
{
    if (!catalog)
        return;
    g_ptr_array_unref(catalog->clusters);
    g_hash_table_unref(catalog->qos_names);
    g_hash_table_unref(catalog->typed_gpu_tres);
    g_free(catalog);
}

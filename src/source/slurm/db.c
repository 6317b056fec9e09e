/* The slurmdbd database as a source. The server does most of the work, so a large selection is
 * dealt among several connections, and their rows are merged back into order. */
#include "source/slurm/db.h"

#include "source/slurm/db_rows.h"
#include "source/slurm/owners.h"
#include "source/slurm/slurm.h"
#include "util/label.h"

typedef struct {
    db_link *link;
    db_row row; /* the next to be used */
    gboolean has_row;
} row_stream;

typedef struct {
    const read_request *request;
    db_login *login;
    GArray *streams; /* row_stream; the first also serves the small queries */
    db_catalog *catalog;
    GHashTable *owners;
    slurm_run *run;
} database;

static row_stream *stream_at(const database *db, guint index)
{
    return &g_array_index(db->streams, row_stream, index);
}

static void database_clear(database *db)
{
    for (guint i = 0; i < db->streams->len; i++)
        db_link_free(stream_at(db, i)->link);
    g_array_unref(db->streams);
    db_login_free(db->login);
    db_catalog_free(db->catalog);
    g_hash_table_unref(db->owners);
    slurm_run_free(db->run);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(database, database_clear)

static database database_new(const read_request *request)
{
    return (database){.request = request,
                      .streams = g_array_new(FALSE, FALSE, sizeof(row_stream)),
                      .owners = slurm_owners_new(),
                      .run = slurm_run_new()};
}

static gboolean add_stream(database *db, GError **error)
{
    row_stream stream = {.link = db_link_open(db->login, error)};
    if (stream.link)
        g_array_append_val(db->streams, stream);
    return stream.link != NULL;
}

static gboolean database_open(database *db, GError **error)
{
    const read_request *request = db->request;
    db->login = db_login_new(&request->config->slurm, error);
    if (db->login && add_stream(db, error))
        db->catalog =
            db_catalog_read(stream_at(db, 0)->link, request->query->cluster, request->log, error);
    return db->catalog != NULL;
}

static gboolean advance(row_stream *stream, GError **error)
{
    int status = db_link_next(stream->link, &stream->row, error);
    stream->has_row = status > 0;
    return status >= 0;
}

static gboolean start_streams(database *db, const db_selection *selection, GError **error)
{
    for (guint i = 0; i < db->streams->len; i++) {
        g_autofree char *sql = db_selection_sql(selection, i, db->streams->len);
        if (!db_link_send(stream_at(db, i)->link, sql, error))
            return FALSE;
    }
    for (guint i = 0; i < db->streams->len; i++)
        if (!advance(stream_at(db, i), error))
            return FALSE;
    return TRUE;
}

static row_stream *earliest_stream(const database *db)
{
    row_stream *earliest = NULL;
    for (guint i = 0; i < db->streams->len; i++) {
        row_stream *stream = stream_at(db, i);
        if (stream->has_row && (!earliest || db_row_end(&stream->row) < db_row_end(&earliest->row)))
            earliest = stream;
    }
    return earliest;
}

static gboolean read_run(database *db, row_stream *stream, const db_context *context,
                         GError **error)
{
    guint64 key = db_row_key(&stream->row);
    gboolean ran = db_row_job(&stream->row, context, db->run);
    do {
        if ((ran && !db_row_step(&stream->row, context, db->run, error)) || !advance(stream, error))
            return FALSE;
    } while (stream->has_row && db_row_key(&stream->row) == key);
    return !ran || slurm_run_emit(db->run, db->request, error);
}

static gboolean read_cluster(database *db, const db_cluster *cluster, GError **error)
{
    g_autoptr(db_selection) selection =
        db_selection_new(stream_at(db, 0)->link, cluster, db->request->query, error);
    if (!selection || !start_streams(db, selection, error))
        return FALSE;
    db_context context = {db->catalog, selection, db->owners};
    for (row_stream *stream; (stream = earliest_stream(db));)
        if (!read_run(db, stream, &context, error))
            return FALSE;
    return TRUE;
}

gboolean slurm_db_read_recorded(const read_request *request, GError **error)
{
    g_auto(database) db = database_new(request);
    if (!database_open(&db, error))
        return FALSE;
    /* A server that allows fewer connections gives the same answer, more slowly. */
    gint64 wanted = request->query->job_ids ? 1 : request->config->slurm.connections;
    while (db.streams->len < wanted && add_stream(&db, NULL))
        continue;
    for (guint i = 0; i < db.catalog->clusters->len; i++)
        if (!read_cluster(&db, db.catalog->clusters->pdata[i], error))
            return FALSE;
    return TRUE;
}

static void widen_extent(const db_row *row, void *data)
{
    source_extent *extent = data;
    gint64 first = db_number(row, 0, TIME_LIMIT_S);
    if (first != UNKNOWN && (extent->first_end == UNKNOWN || first < extent->first_end))
        extent->first_end = first;
    extent->last_end = MAX(extent->last_end, db_number(row, 1, TIME_LIMIT_S));
    extent->knows_user |= db_number(row, 2, 1) == 1;
}

gboolean slurm_db_extent(const read_request *request, source_extent *extent, GError **error)
{
    *extent = (source_extent){UNKNOWN, UNKNOWN, FALSE};
    job_query of_user = query_everything;
    of_user.user = request->query->user;
    read_request whole = {request->config, &of_user, request->log};
    g_auto(database) db = database_new(&whole);
    if (!database_open(&db, error))
        return FALSE;

    db_link *link = stream_at(&db, 0)->link;
    label uid =
        label_printf("%" G_GINT64_FORMAT, of_user.user ? slurm_owner_uid(of_user.user) : UNKNOWN);
    for (guint i = 0; i < db.catalog->clusters->len; i++) {
        const db_cluster *cluster = db.catalog->clusters->pdata[i];
        g_autoptr(db_selection) selection = db_selection_new(link, cluster, &of_user, error);
        g_autofree char *sql = db_statement("extent", cluster, "uid", uid.text, NULL);
        if (!selection || !db_link_each(link, sql, widen_extent, extent, error))
            return FALSE;
        extent->knows_user |= selection->knows_user;
    }
    return TRUE;
}

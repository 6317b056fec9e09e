#include "mail/database.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/error.h"

/* A rehearsal or a listing may be reading while the nightly run writes. */
#define BUSY_TIMEOUT_MS 30000

struct database {
    char *path;
    sqlite3 *connection;
    GHashTable *statements; /* by the address of their text */
    sqlite3_stmt *current;
    GError *failure;
};

static void free_statement(gpointer statement)
{
    sqlite3_finalize(statement);
}

static gboolean note(database *db, sqlite3 *connection, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !db->failure)
        error_set(&db->failure, "%s: %s", db->path, sqlite3_errmsg(connection));
    return !db->failure;
}

static sqlite3 *connect_to(database *db, const char *name)
{
    sqlite3 *connection = NULL;
    int status = sqlite3_open_v2(name, &connection, SQLITE_OPEN_READWRITE, NULL);
    note(db, connection, status);
    sqlite3_busy_timeout(connection, BUSY_TIMEOUT_MS);
    return connection;
}

static database *database_new(const char *path)
{
    database *db = g_new0(database, 1);
    db->path = g_strdup(path);
    db->statements = g_hash_table_new_full(NULL, NULL, NULL, free_statement);
    return db;
}

database *database_open(const char *path)
{
    database *db = database_new(path);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || close(fd) != 0)
        error_errno(&db->failure, "cannot write %s", path);
    else
        db->connection = connect_to(db, path);
    return db;
}

database *database_copy(const char *path)
{
    database *db = database_new(path);
    db->connection = connect_to(db, ":memory:");
    if (access(path, R_OK) != 0) {
        if (errno != ENOENT && !db->failure)
            error_errno(&db->failure, "cannot read %s", path);
        return db;
    }
    /* Not read-only: after a crash, SQLite has to roll its journal back before reading. */
    sqlite3 *original = connect_to(db, path);
    sqlite3_backup *copy =
        db->failure ? NULL : sqlite3_backup_init(db->connection, "main", original, "main");
    int status = copy ? sqlite3_backup_step(copy, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(copy);
    if (status != SQLITE_DONE && !db->failure)
        error_set(&db->failure, "%s: %s", path, sqlite3_errstr(status));
    sqlite3_close(original);
    return db;
}

/* A statement left on a row would hold its lock, and keep a COMMIT waiting. */
static void finish_current(database *db)
{
    sqlite3_reset(g_steal_pointer(&db->current));
}

void database_script(database *db, const char *sql)
{
    finish_current(db);
    if (!db->failure)
        note(db, db->connection, sqlite3_exec(db->connection, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(database *db, const char *sql)
{
    sqlite3_stmt *statement = g_hash_table_lookup(db->statements, sql);
    if (!statement &&
        note(db, db->connection, sqlite3_prepare_v2(db->connection, sql, -1, &statement, NULL)))
        g_hash_table_insert(db->statements, (gpointer)sql, statement);
    return statement;
}

sqlite3_stmt *database_run(database *db, const char *sql, const char *types, ...)
{
    finish_current(db);
    db->current = db->failure ? NULL : prepare(db, sql);
    va_list values;
    va_start(values, types);
    for (int i = 0; db->current && types[i]; i++) {
        if (types[i] == 't')
            sqlite3_bind_text(db->current, i + 1, va_arg(values, const char *), -1,
                              SQLITE_TRANSIENT);
        else if (types[i] == 'i')
            sqlite3_bind_int64(db->current, i + 1, va_arg(values, gint64));
        else
            sqlite3_bind_double(db->current, i + 1, va_arg(values, double));
    }
    va_end(values);
    return database_next(db);
}

sqlite3_stmt *database_next(database *db)
{
    if (!db->current)
        return NULL;
    int status = sqlite3_step(db->current);
    if (note(db, db->connection, status) && status == SQLITE_ROW)
        return db->current;
    finish_current(db);
    return NULL;
}

const char *database_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

gboolean database_check(const database *db, GError **error)
{
    return !db->failure || error_set(error, "%s", db->failure->message);
}

void database_free(database *db)
{
    if (!db)
        return;
    g_hash_table_unref(db->statements);
    sqlite3_close(db->connection);
    g_clear_error(&db->failure);
    g_free(db->path);
    g_free(db);
}

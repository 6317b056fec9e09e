/* database.h - SQLite with a sticky error: after a failure every statement does nothing and
 * finds no row, and database_check says why. */
#ifndef MEMREPORT_DATABASE_H
#define MEMREPORT_DATABASE_H

#include <glib.h>
#include <sqlite3.h>

typedef struct database database;

/* Creates the file, for its owner alone, if need be. Never NULL. */
database *database_open(const char *path);

/* A copy in memory, empty if there is no file. Never NULL. */
database *database_copy(const char *path);

/* Runs statements without values. */
void database_script(database *db, const char *sql);

/* Runs sql, which must be static, with a value for each letter of types: t const char *,
 * i gint64, r double. Returns its first row, or NULL. A row lasts until the next call. */
sqlite3_stmt *database_run(database *db, const char *sql, const char *types, ...);

/* The following row, or NULL. */
sqlite3_stmt *database_next(database *db);

/* Never NULL. Borrowed as the row is. */
const char *database_text(sqlite3_stmt *row, int column);

gboolean database_check(const database *db, GError **error);

/* Accepts NULL. */
void database_free(database *db);

#endif

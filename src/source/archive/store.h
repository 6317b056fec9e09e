/* store.h - the archive's folder: a job CSV for each UTC day on which jobs ended. */
#ifndef MEMREPORT_ARCHIVE_STORE_H
#define MEMREPORT_ARCHIVE_STORE_H

#include "source/reader.h"
#include "util/output.h"

/* A day's file is only ever replaced whole, and a row keeps its place in it for good. So readers
 * need no lock: row numbers that they took from one version hold in every later one. */

typedef struct {
    char *path;
    GArray *days; /* gint64 days since 1970 that had a file on opening, in order */
    int file_mode;
    int lock_fd;
} archive_store;

/* Leaves *store NULL, and succeeds, if there is no archive or the caller may not read it. */
gboolean store_open_to_read(const site_config *config, archive_store **store, GError **error);

/* Makes the archive if need be, and keeps other writers out until it is freed. */
archive_store *store_open_to_write(const site_config *config, GError **error);

/* Accepts NULL. */
void store_free(archive_store *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(archive_store, store_free)

/* Each returns a path to g_free. What is in the cache can be lost without harm. */
char *store_day_path(const archive_store *store, gint64 day);
char *store_day_cache_path(const archive_store *store, gint64 day);
char *store_cache_path(const archive_store *store, const char *name);

/* Passes on every row in order. A row that is malformed or of another day is an error. */
gboolean store_read_day(const archive_store *store, gint64 day, job_sink sink, void *data,
                        GError **error);

/* Makes the renames so far survive a power cut. */
gboolean store_sync(const archive_store *store, GError **error);

#endif

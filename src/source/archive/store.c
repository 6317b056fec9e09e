#include "source/archive/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "source/csv/job_csv.h"
#include "util/error.h"
#include "util/file.h"
#include "util/timestamp.h"
#include "util/user.h"

#define FORMAT_FILE "FORMAT"
#define FORMAT_LINE "memreport archive 1"
#define CACHE_FOLDER ".cache"
#define DAY_SUFFIX ".csv.gz"
#define DATE_LENGTH (sizeof "2025-02-10" - 1)

static archive_store *store_new(const site_config *config)
{
    archive_store *store = g_new(archive_store, 1);
    *store = (archive_store){g_build_filename(config->state_dir, "archive", NULL),
                             g_array_new(FALSE, FALSE, sizeof(gint64)), 0600, -1};
    return store;
}

void store_free(archive_store *store)
{
    if (!store)
        return;
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    g_array_unref(store->days);
    g_free(store->path);
    g_free(store);
}

static label name_of_day(gint64 day, const char *suffix)
{
    return label_printf("%.*s%s", (int)DATE_LENGTH, timestamp_label_iso(day * DAY_S).text, suffix);
}

char *store_day_path(const archive_store *store, gint64 day)
{
    return g_build_filename(store->path, name_of_day(day, DAY_SUFFIX).text, NULL);
}

char *store_cache_path(const archive_store *store, const char *name)
{
    return g_build_filename(store->path, CACHE_FOLDER, name, NULL);
}

char *store_day_cache_path(const archive_store *store, gint64 day)
{
    return store_cache_path(store, name_of_day(day, ".digest").text);
}

static int compare_days(gconstpointer a, gconstpointer b)
{
    return (int)(*(const gint64 *)a - *(const gint64 *)b);
}

static gboolean list_days(archive_store *store, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(store->path, 0, error);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        gint64 start = 0;
        if (strlen(name) <= DATE_LENGTH ||
            !timestamp_parse((span){name, DATE_LENGTH}, ZONE_UTC, &start))
            continue;
        gint64 day = start / DAY_S;
        if (strcmp(name, name_of_day(day, DAY_SUFFIX).text) == 0)
            g_array_append_val(store->days, day);
    }
    g_array_sort(store->days, compare_days);
    return folder != NULL;
}

/* Days that were copied without the file of their format are taken to be of the first. */
static gboolean check_format(const char *path, GError **error)
{
    if (access(path, F_OK) != 0)
        return TRUE;
    g_autofree char *text = file_read(path, KIB, NULL, error);
    return text && (strcmp(g_strstrip(text), FORMAT_LINE) == 0 ||
                    error_set(error,
                              "%s: expected \"" FORMAT_LINE "\", found \"%.80s\"; this archive "
                              "needs a newer memreport",
                              path, text));
}

gboolean store_open_to_read(const site_config *config, archive_store **store, GError **error)
{
    g_autoptr(archive_store) opened = store_new(config);
    g_autofree char *format = g_build_filename(opened->path, FORMAT_FILE, NULL);
    *store = NULL;
    if (access(opened->path, R_OK | X_OK) != 0)
        return errno == ENOENT || errno == EACCES || errno == ENOTDIR ||
               error_errno(error, "cannot read %s", opened->path);
    if (access(format, R_OK) != 0 && errno == EACCES)
        return TRUE;
    if (!check_format(format, error) || !list_days(opened, error))
        return FALSE;
    *store = g_steal_pointer(&opened);
    return TRUE;
}

/* Files that root left in the service account's archive would stop every later night's run. */
static gboolean check_owner(const site_config *config, const archive_store *store, GError **error)
{
    const char *path = access(store->path, F_OK) == 0 ? store->path : config->state_dir;
    struct stat status;
    if (geteuid() != 0 || stat(path, &status) != 0 || status.st_uid == 0)
        return TRUE;
    g_autofree char *owner = user_name(status.st_uid);
    return error_set(error, "%s belongs to %s; run this as that user, with sudo -u %s", path, owner,
                     owner);
}

static gboolean make_folders(const site_config *config, archive_store *store, GError **error)
{
    g_autofree char *cache = store_cache_path(store, NULL);
    struct stat status;
    if (g_mkdir_with_parents(config->state_dir, 0755) != 0 ||
        g_mkdir_with_parents(store->path, 0700) != 0 || stat(store->path, &status) != 0 ||
        g_mkdir_with_parents(cache, (int)(status.st_mode & 0750)) != 0)
        return error_errno(error, "cannot make the archive %s", store->path);
    store->file_mode |= (int)(status.st_mode & S_IRGRP);
    return TRUE;
}

static gboolean take_lock(archive_store *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, ".lock", NULL);
    store->lock_fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (store->lock_fd >= 0 && flock(store->lock_fd, LOCK_EX | LOCK_NB) == 0)
        return TRUE;
    if (errno == EWOULDBLOCK)
        return error_set(error, "another memreport is writing to %s", store->path);
    return error_errno(error, "cannot lock %s", path);
}

/* Those of a run that was killed. */
static void remove_temporaries(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (g_str_has_prefix(name, ".memreport-"))
            unlink(file);
    }
}

static gboolean settle_format(const archive_store *store, GError **error)
{
    g_autofree char *path = g_build_filename(store->path, FORMAT_FILE, NULL);
    if (access(path, F_OK) == 0)
        return check_format(path, error);
    g_autoptr(output) out = output_open(path, store->file_mode, error);
    if (out)
        fputs(FORMAT_LINE "\n", output_stream(out));
    return out && output_commit(out, error);
}

archive_store *store_open_to_write(const site_config *config, GError **error)
{
    g_autoptr(archive_store) store = store_new(config);
    if (!check_owner(config, store, error) || !make_folders(config, store, error) ||
        !take_lock(store, error))
        return NULL;
    g_autofree char *cache = store_cache_path(store, NULL);
    remove_temporaries(store->path);
    remove_temporaries(cache);
    return settle_format(store, error) && list_days(store, error) ? g_steal_pointer(&store) : NULL;
}

typedef struct {
    const char *path;
    gint64 day;
    job_sink sink;
    void *data;
} day_reader;

static gboolean check_row(job_record *job, void *data, GError **error)
{
    const day_reader *reader = data;
    if (job->end == UNKNOWN || job->end / DAY_S != reader->day)
        return error_set(error, "%s: job %s did not end on that day", reader->path, job->job_id);
    return reader->sink(job, reader->data, error);
}

gboolean store_read_day(const archive_store *store, gint64 day, job_sink sink, void *data,
                        GError **error)
{
    g_autofree char *path = store_day_path(store, day);
    g_autoptr(read_log) log = read_log_new();
    day_reader reader = {path, day, sink, data};
    read_request all = {NULL, &query_everything, log, check_row, &reader};
    g_autoptr(input) in = input_open(path, error);
    return in && job_csv_format.read(NULL, &all, in, error) &&
           (log->skipped == 0 || error_set(error, "%s", (const char *)log->skips->pdata[0]));
}

gboolean store_sync(const archive_store *store, GError **error)
{
    int fd = open(store->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Some network file systems cannot sync a folder, and have no need to. */
    gboolean ok = (fd >= 0 && (fsync(fd) == 0 || errno == EINVAL)) ||
                  error_errno(error, "cannot write %s", store->path);
    if (fd >= 0)
        close(fd);
    return ok;
}

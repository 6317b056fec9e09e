#include "source/archive/day_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include "model/csv_line.h"
#include "model/job_columns.h"
#include "source/archive/digest.h"
#include "util/error.h"

/* The usual level 6 takes twice as long, for files a tenth smaller. */
#define GZIP_MODE "w3"

typedef struct {
    const day_changes *changes;
    const workload_labeller *labeller;
    const char *path;
    gzFile gzip;
    GString *line;
    GArray *fingerprints;
} day_writer;

static gboolean write_line(day_writer *writer, GError **error)
{
    gboolean ok = gzwrite(writer->gzip, writer->line->str, (unsigned)writer->line->len) > 0 ||
                  error_errno(error, "cannot write %s", writer->path);
    g_string_truncate(writer->line, 0);
    return ok;
}

static gboolean write_job(day_writer *writer, job_record *job, GError **error)
{
    fingerprint row = fingerprint_of(job);
    g_array_append_val(writer->fingerprints, row);
    writer->labeller->apply(writer->labeller->data, job);
    csv_line_append(writer->line, job_columns, job);
    return write_line(writer, error);
}

static gboolean carry_over(job_record *job, void *data, GError **error)
{
    day_writer *writer = data;
    job_record *better =
        g_hash_table_lookup(writer->changes->replaced, GUINT_TO_POINTER(writer->fingerprints->len));
    return write_job(writer, better ? better : job, error);
}

static gboolean write_rows(const archive_store *store, day_writer *writer, GError **error)
{
    const day_changes *changes = writer->changes;
    gboolean is_new = access(writer->path, F_OK) != 0 && errno == ENOENT;
    csv_line_append_header(writer->line, job_columns);
    if (!write_line(writer, error) ||
        (!is_new && !store_read_day(store, changes->day, carry_over, writer, error)))
        return FALSE;
    for (guint i = 0; i < changes->added->len; i++)
        if (!write_job(writer, changes->added->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean day_write(const archive_store *store, const day_changes *changes,
                   const workload_labeller *labeller, GError **error)
{
    g_autofree char *path = store_day_path(store, changes->day);
    g_autoptr(output) out = output_open(path, store->file_mode, error);
    if (!out)
        return FALSE;
    gzFile gzip = gzdopen(fcntl(fileno(output_stream(out)), F_DUPFD_CLOEXEC, 3), GZIP_MODE);
    if (!gzip)
        return error_errno(error, "cannot write %s", path);

    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GArray) fingerprints = g_array_new(FALSE, FALSE, sizeof(fingerprint));
    day_writer writer = {changes, labeller, path, gzip, line, fingerprints};
    gboolean written = write_rows(store, &writer, error);
    if (gzclose(gzip) != Z_OK && written)
        return error_errno(error, "cannot write %s", path);
    if (!written || !output_commit(out, error))
        return FALSE;
    digest_save(store, changes->day, fingerprints);
    return TRUE;
}

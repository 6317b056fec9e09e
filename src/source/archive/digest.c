#include "source/archive/digest.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads differently in the other byte order. */
#define DIGEST_MAGIC 0x6d656d6469670002U

typedef struct {
    guint64 magic;
    guint64 file_bytes;
    guint64 file_trailer; /* gzip's checksum and length of the text */
    guint64 checksum;
} digest_header;

/* Fletcher's two sums, over words: a report pays for this on every day that it covers. */
static guint64 checksum(const void *fingerprints, size_t size)
{
    guint64 sum = size;
    guint64 sum_of_sums = 0;
    for (size_t at = 0; at + sizeof sum <= size; at += sizeof sum) {
        guint64 word = 0;
        memcpy(&word, (const char *)fingerprints + at, sizeof word);
        sum += word;
        sum_of_sums += sum;
    }
    return sum ^ GUINT64_SWAP_LE_BE(sum_of_sums);
}

static gboolean describe(const archive_store *store, gint64 day, const void *fingerprints,
                         size_t size, digest_header *header)
{
    g_autofree char *path = store_day_path(store, day);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    off_t length = lseek(fd, 0, SEEK_END);
    *header = (digest_header){DIGEST_MAGIC, (guint64)length, 0, checksum(fingerprints, size)};
    const ssize_t wanted = sizeof header->file_trailer;
    gboolean ok = pread(fd, &header->file_trailer, (size_t)wanted, length - wanted) == wanted;
    close(fd);
    return ok;
}

static GBytes *load_cached(const archive_store *store, gint64 day)
{
    g_autofree char *path = store_day_cache_path(store, day);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    digest_header expected;
    if (!file || g_mapped_file_get_length(file) < sizeof expected)
        return NULL;
    const char *saved = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file) - sizeof expected;
    if (!describe(store, day, saved + sizeof expected, size, &expected) ||
        memcmp(saved, &expected, sizeof expected) != 0)
        return NULL;
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    return g_bytes_new_from_bytes(whole, sizeof expected, size);
}

static gboolean add_fingerprint(job_record *job, void *fingerprints, GError **error)
{
    (void)error;
    fingerprint row = fingerprint_of(job);
    g_array_append_val(fingerprints, row);
    return TRUE;
}

GBytes *digest_load(const archive_store *store, gint64 day, GError **error)
{
    GBytes *cached = load_cached(store, day);
    if (cached)
        return cached;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(fingerprint));
    if (!store_read_day(store, day, add_fingerprint, rows, error))
        return NULL;
    if (store->lock_fd >= 0)
        digest_save(store, day, rows);
    return g_bytes_new(rows->data, rows->len * sizeof(fingerprint));
}

void digest_save(const archive_store *store, gint64 day, const GArray *fingerprints)
{
    size_t size = fingerprints->len * sizeof(fingerprint);
    digest_header header;
    g_autofree char *path = store_day_cache_path(store, day);
    g_autoptr(output) out = output_open(path, store->file_mode, NULL);
    if (!out || size == 0 || !describe(store, day, fingerprints->data, size, &header))
        return;
    fwrite(&header, sizeof header, 1, output_stream(out));
    fwrite(fingerprints->data, size, 1, output_stream(out));
    output_commit(out, NULL);
}

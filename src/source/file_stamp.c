#include "source/file_stamp.h"

#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define SAMPLES 64
#define SAMPLE_BYTES 1024

static gboolean add_sample(int fd, gint64 offset, gint64 file_bytes, guint32 *crc)
{
    unsigned char sample[SAMPLE_BYTES];
    size_t length = (size_t)MIN(SAMPLE_BYTES, file_bytes - offset);
    if (pread(fd, sample, length, offset) != (gssize)length)
        return FALSE;
    *crc = (guint32)crc32(*crc, sample, (unsigned)length);
    return TRUE;
}

static gboolean sample_file(int fd, gint64 file_bytes, guint32 *crc)
{
    gint64 last = MAX(file_bytes - SAMPLE_BYTES, 0);
    gint64 step = MAX(last / SAMPLES, SAMPLE_BYTES);
    *crc = 0;
    for (gint64 offset = 0; offset < last; offset += step)
        if (!add_sample(fd, offset, file_bytes, crc))
            return FALSE;
    return add_sample(fd, last, file_bytes, crc);
}

/* Wraps for dates past 2262, which still tells them apart. */
static gint64 nanoseconds(struct timespec time)
{
    return (gint64)((guint64)time.tv_sec * 1000000000 + (guint64)time.tv_nsec);
}

gboolean file_stamp_take(int fd, file_stamp *stamp)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return FALSE;
    *stamp = (file_stamp){status.st_ino, status.st_size, nanoseconds(status.st_mtim),
                          nanoseconds(status.st_ctim)};
    return add_sample(fd, 0, stamp->bytes, &stamp->head_crc);
}

void file_stamp_sample(int fd, file_stamp *stamp)
{
    sample_file(fd, stamp->bytes, &stamp->sample_crc);
}

gboolean file_stamp_untouched(const file_stamp *before, const file_stamp *now)
{
    return memcmp(before, now, offsetof(file_stamp, sample_crc)) == 0;
}

gboolean file_stamp_continues(int fd, const file_stamp *before)
{
    guint32 crc = 0;
    return sample_file(fd, before->bytes, &crc) && crc == before->sample_crc;
}

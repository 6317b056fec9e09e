#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/error.h"

/* Not /tmp, which is often held in memory. */
static const char *folder(void)
{
    const char *chosen = g_getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

static gboolean fail(GError **error, const char *action)
{
    return error_errno(error, "cannot %s a scratch file in %s (TMPDIR chooses the folder)", action,
                       folder());
}

static gboolean create(scratch_file *file, GError **error)
{
    g_autofree char *path = g_build_filename(folder(), "memreport-XXXXXX", NULL);
    file->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    file->is_open = file->fd >= 0;
    return (file->is_open && unlink(path) == 0) || fail(error, "create");
}

gboolean scratch_append(scratch_file *file, const void *bytes, size_t count, GError **error)
{
    if (!file->is_open && !create(file, error))
        return FALSE;
    for (const char *next = bytes, *end = next + count; next < end;) {
        ssize_t done = write(file->fd, next, (size_t)(end - next));
        if (done < 0 && errno != EINTR)
            return fail(error, "write");
        next += MAX(done, 0);
    }
    file->size += (gint64)count;
    return TRUE;
}

gboolean scratch_read(const scratch_file *file, gint64 offset, void *bytes, size_t count,
                      GError **error)
{
    errno = EIO; /* for a short read */
    return pread(file->fd, bytes, count, offset) == (ssize_t)count || fail(error, "read");
}

void scratch_clear(scratch_file *file)
{
    if (file->is_open)
        close(file->fd);
    *file = (scratch_file){0};
}

#include "analysis/capacity/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "util/error.h"

#define HELD_SAMPLES 65536
#define READ_SAMPLES 2048 /* few enough to stay in the processor's cache */

struct sample_spool {
    job_sample *held;
    size_t count;
    int fd;
    size_t written;
};

sample_spool *spool_new(void)
{
    sample_spool *spool = g_new(sample_spool, 1);
    *spool = (sample_spool){g_new(job_sample, HELD_SAMPLES), 0, -1, 0};
    return spool;
}

void spool_free(sample_spool *spool)
{
    if (!spool)
        return;
    if (spool->fd >= 0)
        close(spool->fd);
    g_free(spool->held);
    g_free(spool);
}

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

static gboolean create_file(sample_spool *spool, GError **error)
{
    g_autofree char *path = g_build_filename(folder(), "memreport-XXXXXX", NULL);
    spool->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    return (spool->fd >= 0 && unlink(path) == 0) || fail(error, "create");
}

static gboolean write_held(sample_spool *spool, GError **error)
{
    if (spool->fd < 0 && !create_file(spool, error))
        return FALSE;
    const char *next = (const char *)spool->held;
    for (const char *end = (const char *)(spool->held + spool->count); next < end;) {
        ssize_t done = write(spool->fd, next, (size_t)(end - next));
        if (done < 0 && errno != EINTR)
            return fail(error, "write");
        next += MAX(done, 0);
    }
    spool->written += spool->count;
    spool->count = 0;
    return TRUE;
}

gboolean spool_add(sample_spool *spool, const job_sample *sample, GError **error)
{
    if (spool->count == HELD_SAMPLES && !write_held(spool, error))
        return FALSE;
    spool->held[spool->count++] = *sample;
    return TRUE;
}

gboolean spool_visit(const sample_spool *spool, spool_visitor visit, void *data, GError **error)
{
    g_autofree job_sample *samples = g_new(job_sample, READ_SAMPLES);
    for (size_t done = 0; done < spool->written;) {
        ssize_t length = pread(spool->fd, samples, READ_SAMPLES * sizeof *samples,
                               (off_t)(done * sizeof *samples));
        if (length < (ssize_t)sizeof *samples)
            return fail(error, "read");
        size_t count = (size_t)length / sizeof *samples;
        visit(samples, count, data);
        done += count;
    }
    visit(spool->held, spool->count, data);
    return TRUE;
}

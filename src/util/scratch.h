/* scratch.h - a private, nameless file in $TMPDIR or /var/tmp, made on the first write. */
#ifndef MEMREPORT_SCRATCH_H
#define MEMREPORT_SCRATCH_H

#include <glib.h>

/* Starts zeroed. */
typedef struct {
    gint64 size;
    gboolean is_open;
    int fd;
} scratch_file;

gboolean scratch_append(scratch_file *file, const void *bytes, size_t count, GError **error);

/* Several threads may read at once. */
gboolean scratch_read(const scratch_file *file, gint64 offset, void *bytes, size_t count,
                      GError **error);

void scratch_clear(scratch_file *file);

#endif

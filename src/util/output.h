/* output.h - write a result whole or not at all. */
#ifndef MEMREPORT_OUTPUT_H
#define MEMREPORT_OUTPUT_H

#include <glib.h>
#include <stdio.h>

typedef struct output output;

/* A NULL path or "-" is standard output. A regular file is written beside its place and
 * replaced by output_commit, keeping its mode; a new one gets mode less the umask. Devices
 * and pipes are written directly. */
output *output_open(const char *path, int mode, GError **error);

/* Borrowed. Write errors are reported by output_check and output_commit. */
FILE *output_stream(output *out);

/* Fails once any write has; lets a long export stop early. */
gboolean output_check(output *out, GError **error);

/* Flushes, and for a file syncs and renames it into place. */
gboolean output_commit(output *out, GError **error);

/* Removes what was not committed. Accepts NULL. */
void output_free(output *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(output, output_free)

#endif

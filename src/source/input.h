/* input.h - stream a plain or compressed file, or a program's output, as bytes or lines. */
#ifndef MEMREPORT_INPUT_H
#define MEMREPORT_INPUT_H

#include "util/command.h"
#include "util/span.h"
#include "util/units.h"

#define INPUT_LINE_LIMIT_BYTES MIB

typedef struct input input;

/* "-" is standard input. Detects gzip, xz, zstd and bzip2 from content, not from the name, and
 * drops a UTF-8 byte order mark. Returns NULL and sets error if path cannot be read. */
input *input_open(const char *path, GError **error);

/* The same for a descriptor, which becomes the input's even on failure. */
input *input_from_fd(const char *name, int fd, GError **error);

/* The standard output of a program; its failure is a read error. */
input *input_from_command(const command_options *options, GError **error);

/* A copy of text. */
input *input_from_text(const char *name, span text);

/* Accepts NULL. */
void input_free(input *in);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_free)

/* For messages. Borrowed. */
const char *input_name(const input *in);

/* The program behind input_from_command. Borrowed. */
command *input_command(const input *in);

/* The descriptor of an uncompressed regular file, for pread; otherwise -1. */
int input_plain_fd(const input *in);

/* The descriptor of a regular file, compressed or not, for fstat and pread; otherwise -1. */
int input_file_fd(const input *in);

/* The first 64 KiB or more, or all of a shorter input. Valid until the first read. */
span input_head(const input *in);

/* Returns the bytes read, 0 at the end, or -1 with error set. A truncated or corrupt archive
 * is an error, never an early end. */
gssize input_read(input *in, char *buffer, size_t size, GError **error);

typedef struct {
    char *text; /* without its LF or CRLF, NUL-terminated, writable, borrowed until the next */
    size_t length;
    gint64 number;
    gboolean complete; /* FALSE for a last line without a newline */
} input_line;

/* Returns 1 with a line, 0 at the end, or -1 with error set, also for a line over the limit. */
int input_next_line(input *in, input_line *line, GError **error);

/* Fails if the lines of the head end in a carriage return alone. */
gboolean input_check_line_ends(const input *in, GError **error);

/* Sets the error for a line over the limit, and returns FALSE. */
gboolean input_refuse_line(const input *in, gint64 line_number, GError **error);

#endif

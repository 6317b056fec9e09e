/* scan.h - parse a log of one record a line on several threads, skipping the blocks that an
 * index shows to be outside the range. The items and their order are those of a plain read,
 * but for the headers of a file that has nothing else to give. */
#ifndef MEMREPORT_SCAN_H
#define MEMREPORT_SCAN_H

#include "source/input.h"
#include "source/scan_range.h"

/* So many bytes after a line may be read, for vector instructions. */
#define SCAN_PADDING_BYTES 64

typedef struct {
    char *text; /* without its LF or CRLF, NUL-terminated, writable until its item is taken */
    size_t length;
    gboolean complete;  /* FALSE for a last line without a newline */
    gboolean needs_key; /* if FALSE, a line that yields no item may leave its key unset */
    const scan_range *range;
    line_key key; /* starts as LINE_BLANK */
} scan_line;

typedef struct {
    /* Names the format in its indexes. Change it when any line would get another key. */
    const char *name;
    size_t item_size;
    /* On any thread. Sets the line's key, and returns whether it filled item, which it may do
     * only if scan_range_wants the key. Items may point into the line, and own nothing. */
    gboolean (*parse)(const void *data, scan_line *line, void *item);
    /* On the caller's thread, in the order of the lines. FALSE stops the scan. */
    gboolean (*take)(void *data, void *item, gint64 line_number, GError **error);
} line_format;

/* Zeroed options give the usual threads and blocks, and no index. */
typedef struct {
    gint64 threads; /* in all; below 1 means one for each core, within reason */
    gboolean indexed;
    const char *state_dir; /* holds the indexes that everyone may use; may be NULL */
    gboolean publish;      /* write there, if it is ours, and not to the user's cache */
    size_t block_bytes;
} scan_options;

/* Scans in, from which nothing has been read, as far as it reached at the start. Fails on a
 * line over the limit, and if the file is cut or rewritten meanwhile. An index that is absent,
 * stale, damaged or unwritable costs only time. If seen is not NULL, it receives the summary of
 * the whole input. */
gboolean scan_input(input *in, const line_format *format, void *data, const scan_range *range,
                    const scan_options *options, block_summary *seen, GError **error);

#endif

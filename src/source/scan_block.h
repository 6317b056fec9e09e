/* scan_block.h - one block of a scan: its bytes, and the items parsed from them. */
#ifndef MEMREPORT_SCAN_BLOCK_H
#define MEMREPORT_SCAN_BLOCK_H

#include "source/scan.h"

/* How far ahead of its work a thread fetches items. */
#define PREFETCH_ITEMS 6

/* What all blocks of a scan share. Read by every thread. */
typedef struct {
    const line_format *format;
    const void *data;
    const scan_range *range;
    size_t block_bytes;
    int fd;            /* of a plain file, or -1 for a stream */
    gint64 file_bytes; /* the plain file's size at the start */
} scan_plan;

typedef enum {
    BLOCK_FINE,
    BLOCK_LONG_LINE, /* the line after those counted is over the limit */
    BLOCK_SHRUNK,
    BLOCK_UNREADABLE,
} block_fault;

typedef struct {
    guint32 line;   /* in the block, from 1 */
    guint32 offset; /* of that line in the buffer */
} item_place;

/* Starts zeroed, and can be used again and again. In a plain file, block n holds the lines
 * that start in its nth block_bytes, so that blocks can be read in any order. */
typedef struct {
    gint64 number;
    gboolean needs_keys;

    char *buffer;
    size_t capacity;
    size_t start; /* its lines lie from start to end */
    size_t end;

    char *items;
    item_place *places;
    size_t item_count;
    size_t item_capacity;
    block_summary summary; /* only lines is meaningful unless needs_keys */
    gboolean settled;      /* it will be the same when the file has grown */
    block_fault fault;
    int error_number;
} scan_block;

/* Fills block with the next whole lines of a stream. rest carries a part line between calls.
 * Returns 1, 0 at the end, or -1 with error set. */
int scan_block_fill(scan_block *block, const scan_plan *plan, input *in, GString *rest,
                    GError **error);

/* Reads the block if it is of a plain file, and parses it. For any thread. */
void scan_block_parse(scan_block *block, const scan_plan *plan);

void scan_block_clear(scan_block *block);

#endif

#include "source/scan_block.h"

#include <errno.h>
#include <unistd.h>

#include "util/file.h"
#include "util/prefetch.h"

/* Enough to finish nearly any line that crosses the end of a block. */
#define OVERHANG_BYTES ((size_t)(4 * KIB))

static void reserve(scan_block *block, size_t bytes)
{
    if (block->capacity >= bytes + SCAN_PADDING_BYTES)
        return;
    block->capacity = bytes + SCAN_PADDING_BYTES + OVERHANG_BYTES;
    block->buffer = g_realloc(block->buffer, block->capacity);
}

int scan_block_fill(scan_block *block, const scan_plan *plan, input *in, GString *rest,
                    GError **error)
{
    size_t filled = rest->len;
    reserve(block, filled);
    memcpy(block->buffer, rest->str, filled);
    const char *newline = NULL;
    gssize count = 1;
    while (!newline && count > 0 && filled <= INPUT_LINE_LIMIT_BYTES + 1) {
        size_t wanted = filled + plan->block_bytes;
        reserve(block, wanted);
        while (filled < wanted &&
               (count = input_read(in, block->buffer + filled, wanted - filled, error)) > 0)
            filled += (size_t)count;
        newline = memrchr(block->buffer, '\n', filled);
    }
    if (count < 0)
        return -1;
    block->start = 0;
    block->end = newline && count > 0 ? (size_t)(newline + 1 - block->buffer) : filled;
    g_string_truncate(rest, 0);
    g_string_append_len(rest, block->buffer + block->end, (gssize)(filled - block->end));
    return filled > 0;
}

/* Extends the buffer, which starts at offset in the file, to bytes or to the file's end. */
static gboolean read_up_to(scan_block *block, const scan_plan *plan, gint64 offset, size_t bytes)
{
    bytes = MIN(bytes, (size_t)(plan->file_bytes - offset));
    reserve(block, bytes);
    while (block->end < bytes) {
        gssize count = pread(plan->fd, block->buffer + block->end, bytes - block->end,
                             offset + (gint64)block->end);
        if (count <= 0) {
            block->error_number = errno;
            block->fault = count == 0 ? BLOCK_SHRUNK : BLOCK_UNREADABLE;
            return FALSE;
        }
        block->end += (size_t)count;
    }
    return TRUE;
}

/* The place after the first newline at or after from, or 0. */
static size_t after_newline(const scan_block *block, size_t from)
{
    const char *newline =
        from < block->end ? memchr(block->buffer + from, '\n', block->end - from) : NULL;
    return newline ? (size_t)(newline + 1 - block->buffer) : 0;
}

static gboolean read_block(scan_block *block, const scan_plan *plan)
{
    /* The byte before the block shows whether a line starts with it. */
    size_t before = block->number > 0;
    size_t own = before + plan->block_bytes;
    gint64 offset = block->number * (gint64)plan->block_bytes - (gint64)before;
    block->start = block->end = 0;
    if (!read_up_to(block, plan, offset, own + OVERHANG_BYTES))
        return FALSE;
    if (!after_newline(block, own - 1) &&
        !read_up_to(block, plan, offset, own + INPUT_LINE_LIMIT_BYTES + 2))
        return FALSE;

    size_t end = after_newline(block, own - 1);
    block->settled = end > 0;
    if (block->settled)
        block->end = end;
    if (before) {
        size_t start = after_newline(block, 0);
        block->start = start > 0 ? start : block->end;
    } else if (span_starts_with((span){block->buffer, block->end}, BYTE_ORDER_MARK)) {
        block->start = sizeof BYTE_ORDER_MARK - 1;
    }
    return TRUE;
}

static void *next_item(scan_block *block, size_t item_size)
{
    if (block->item_count == block->item_capacity) {
        block->item_capacity = MAX(block->item_capacity * 2, 256);
        block->items = g_realloc_n(block->items, block->item_capacity, item_size);
        block->places = g_renew(item_place, block->places, block->item_capacity);
    }
    /* The thread that took the last items from here may still have them in its cache. */
    if (block->item_count + PREFETCH_ITEMS < block->item_capacity)
        prefetch_to_write(block->items + (block->item_count + PREFETCH_ITEMS) * item_size,
                          item_size);
    return block->items + block->item_count * item_size;
}

static void parse_lines(scan_block *block, const scan_plan *plan)
{
    const line_format *format = plan->format;
    char *end = block->buffer + block->end;
    memset(end, 0, SCAN_PADDING_BYTES);
    for (char *text = block->buffer + block->start; text < end;) {
        char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t length = (size_t)((newline ? newline : end) - text);
        scan_line line = {text, length, newline != NULL, block->needs_keys, plan->range};
        if (length > 0 && text[length - 1] == '\r')
            line.length--;
        if (line.length > INPUT_LINE_LIMIT_BYTES) {
            block->fault = BLOCK_LONG_LINE;
            return;
        }
        text[line.length] = '\0';
        block->summary.lines++;
        if (format->parse(plan->data, &line, next_item(block, format->item_size)))
            block->places[block->item_count++] =
                (item_place){block->summary.lines, (guint32)(text - block->buffer)};
        block_summary_add(&block->summary, &line.key);
        text += length + 1;
    }
}

void scan_block_parse(scan_block *block, const scan_plan *plan)
{
    block->item_count = 0;
    block->summary = BLOCK_SUMMARY_EMPTY;
    block->fault = BLOCK_FINE;
    if (plan->fd < 0 || read_block(block, plan))
        parse_lines(block, plan);
}

void scan_block_clear(scan_block *block)
{
    g_free(block->buffer);
    g_free(block->items);
    g_free(block->places);
}

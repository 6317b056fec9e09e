#include "source/csv/rows.h"

#include <csv.h>

#include "util/error.h"

#define BLOCK_BYTES ((size_t)(64 * KIB))
#define OPTIONS CSV_STRICT_FINI

typedef struct {
    struct csv_parser parser;
    const char *name;
    char line_end;
    gint64 skip_lines;
    csv_row_sink sink;
    void *data;
    GError **error;
    gboolean stopped;

    GString *text; /* the row's cells, each followed by a NUL */
    span *cells;
    size_t count;
    size_t capacity;
    size_t filled;
    size_t row_bytes; /* fed to the parser since the last row ended */
    gint64 row_line;
    gint64 line;
} splitter;

static void add_cell(void *text, size_t length, void *data)
{
    splitter *split = data;
    if (split->count == split->capacity) {
        split->capacity = 2 * split->capacity + 64;
        split->cells = g_renew(span, split->cells, split->capacity);
    }
    split->cells[split->count++].length = length;
    GString *row = split->text;
    size_t start = row->len;
    if (start + length + 1 >= row->allocated_len)
        g_string_set_size(row, start + length + 1);
    if (length > 0) {
        memcpy(row->str + start, text, length);
        split->filled = split->count;
    }
    row->str[start + length] = '\0';
    row->len = start + length + 1;
}

static void end_row(int terminator, void *data)
{
    (void)terminator;
    splitter *split = data;
    const char *next = split->text->str;
    for (size_t i = 0; i < split->count; i++) {
        split->cells[i].text = next;
        next += split->cells[i].length + 1;
    }
    csv_row row = {split->cells, split->count, split->filled, split->row_line, split->line};
    if (row.filled > 0 && !split->stopped)
        split->stopped = !split->sink(&row, split->data, split->error);
    split->text->len = split->count = split->filled = split->row_bytes = 0;
    split->row_line = split->line;
}

static gboolean refuse(const splitter *split, const char *cause)
{
    return error_set(split->error, "%s:%" G_GINT64_FORMAT ": %s", split->name, split->row_line,
                     cause);
}

/* Takes a line or a part of one. */
static gboolean feed(splitter *split, span piece)
{
    if (split->row_bytes == 0) {
        if (span_trim(piece).length == 0 && piece.text[piece.length - 1] == split->line_end)
            return TRUE;
        split->row_line = split->line;
    }
    /* A stray quote within one line is just text. One that runs on would swallow whole rows. */
    csv_set_opts(&split->parser, split->line > split->row_line ? OPTIONS | CSV_STRICT : OPTIONS);
    split->row_bytes += piece.length;
    if (split->row_bytes > (size_t)INPUT_LINE_LIMIT_BYTES)
        return refuse(split, "the row is longer than the limit of 1 MiB; is a quote left open?");
    size_t taken = csv_parse(&split->parser, piece.text, piece.length, add_cell, end_row, split);
    return !split->stopped &&
           (taken == piece.length || refuse(split, "a quote opens here and is not closed"));
}

static gboolean feed_block(splitter *split, span block)
{
    while (block.length > 0) {
        const char *end = memchr(block.text, split->line_end, block.length);
        span piece = {block.text, end ? (size_t)(end - block.text) + 1 : block.length};
        if (split->line > split->skip_lines && !feed(split, piece))
            return FALSE;
        split->line += end != NULL;
        block = span_after(block, piece.length);
    }
    return TRUE;
}

static gboolean feed_input(splitter *split, input *in)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    gssize length = 0;
    while ((length = input_read(in, block, BLOCK_BYTES, split->error)) > 0)
        if (!feed_block(split, (span){block, (size_t)length}))
            return FALSE;
    if (length < 0)
        return FALSE;
    csv_set_opts(&split->parser, OPTIONS | CSV_STRICT);
    if (csv_fini(&split->parser, add_cell, end_row, split) != 0)
        return refuse(split, "a quote opens here and is not closed");
    return !split->stopped;
}

char csv_line_end(span head)
{
    return span_contains(head, "\n") ? '\n' : '\r';
}

gboolean csv_rows_read(input *in, char separator, gint64 skip_lines, csv_row_sink sink, void *data,
                       GError **error)
{
    splitter split = {.name = input_name(in),
                      .line_end = csv_line_end(input_head(in)),
                      .skip_lines = skip_lines,
                      .sink = sink,
                      .data = data,
                      .error = error,
                      .text = g_string_new(NULL),
                      .line = 1};
    csv_init(&split.parser, OPTIONS);
    csv_set_delim(&split.parser, (unsigned char)separator);
    csv_set_blk_size(&split.parser, BLOCK_BYTES);
    gboolean ok = feed_input(&split, in);
    csv_free(&split.parser);
    g_string_free(split.text, TRUE);
    g_free(split.cells);
    return ok;
}

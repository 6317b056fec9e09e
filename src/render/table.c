#include "render/table.h"

#include <unistd.h>

#include "model/csv_line.h"
#include "render/json.h"
#include "util/text.h"
#include "util/units.h"

#define BLOCK_BYTES ((size_t)(64 * KIB))

struct table_writer {
    FILE *out;
    output_format format;
    const column *columns;
    gboolean terminal;
    gboolean started;
    GString *pending;
};

table_writer *table_writer_new(FILE *out, output_format format, const column *columns)
{
    table_writer *table = g_new(table_writer, 1);
    *table = (table_writer){out, format, columns, isatty(fileno(out)), FALSE, g_string_new(NULL)};
    return table;
}

static void flush(table_writer *table)
{
    fwrite(table->pending->str, 1, table->pending->len, table->out);
    g_string_truncate(table->pending, 0);
}

static void start(table_writer *table)
{
    table->started = TRUE;
    if (table->format == FORMAT_JSON)
        g_string_append_c(table->pending, '[');
    else
        csv_line_append_header(table->pending, table->columns);
}

/* Keeps the control bytes of a row, which starts at offset, from acting on a terminal. */
static void show_row(table_writer *table, size_t offset)
{
    gboolean ends_line = table->format != FORMAT_JSON;
    g_string_truncate(table->pending, table->pending->len - (ends_line ? 1 : 0));
    g_autofree char *printable = text_printable(table->pending->str + offset);
    g_string_truncate(table->pending, offset);
    g_string_append_printf(table->pending, "%s%s", printable, ends_line ? "\n" : "");
    flush(table);
}

void table_writer_add(table_writer *table, const void *record)
{
    gboolean first = !table->started;
    if (first)
        start(table);
    if (table->format == FORMAT_JSON)
        g_string_append(table->pending, first ? "\n" : ",\n");
    size_t offset = table->pending->len;
    if (table->format == FORMAT_JSON)
        json_append_record(table->pending, table->columns, record);
    else
        csv_line_append(table->pending, table->columns, record);

    if (table->terminal)
        show_row(table, offset);
    else if (table->pending->len >= BLOCK_BYTES)
        flush(table);
}

void table_writer_finish(table_writer *table)
{
    if (!table->started)
        start(table);
    if (table->format == FORMAT_JSON)
        g_string_append(table->pending, "\n]\n");
    flush(table);
}

void table_writer_free(table_writer *table)
{
    if (table)
        g_string_free(table->pending, TRUE);
    g_free(table);
}

#include "source/csv/header.h"

#include "model/job_columns.h"
#include "util/error.h"
#include "util/file.h"

#define MOST_LINES_ABOVE 50
#define LONGEST_NAME 40

/* "Peak Bytes" and "peak-bytes" are peak_bytes. */
static const column *find_column(const column *columns, span cell)
{
    if (span_starts_with(cell, BYTE_ORDER_MARK))
        cell = span_after(cell, strlen(BYTE_ORDER_MARK));
    cell = span_trim(cell);
    if (cell.length > LONGEST_NAME)
        return NULL;
    g_autofree char *name = g_strdelimit(span_copy(cell), " -", '_');
    return column_find(columns, name);
}

gboolean csv_row_is_header(const csv_row *row)
{
    size_t known = 0;
    gboolean telling = FALSE;
    for (size_t i = 0; i < row->filled; i++) {
        const column *found = find_column(job_columns, row->cells[i]);
        found = found ? found : find_column(usage_columns, row->cells[i]);
        known += found != NULL;
        telling |= found && strchr(found->name, '_');
    }
    return known >= 2 && telling;
}

static gboolean test_row(const csv_row *row, void *found, GError **error)
{
    (void)error;
    *(gboolean *)found = csv_row_is_header(row);
    return FALSE;
}

static gboolean line_is_header(span line, char separator)
{
    if (!memchr(line.text, separator, line.length))
        return FALSE;
    gboolean found = FALSE;
    g_autoptr(input) in = input_from_text("", line);
    csv_rows_read(in, separator, 0, test_row, &found, NULL);
    return found;
}

gboolean csv_header_find(span head, csv_layout *layout)
{
    char line_end = csv_line_end(head);
    span line;
    for (gint64 above = 0; above <= MOST_LINES_ABOVE && span_next(&head, line_end, &line); above++)
        for (const char *separator = ",;\t|"; *separator; separator++)
            if (line_is_header(line, *separator)) {
                *layout = (csv_layout){*separator, above};
                return TRUE;
            }
    return FALSE;
}

static gboolean has_column(GPtrArray *columns, const char *name)
{
    return g_ptr_array_find(columns, column_find(job_columns, name), NULL);
}

static gboolean match_cells(const csv_row *row, GPtrArray *columns, GString *unknown,
                            GError **error)
{
    for (size_t i = 0; i < row->filled; i++) {
        const column *found = find_column(job_columns, row->cells[i]);
        if (!found && find_column(usage_columns, row->cells[i]))
            return error_set(error, "these are totals, not jobs; only \"export --by job\" can be "
                                    "read back");
        if (found && g_ptr_array_find(columns, found, NULL))
            return error_set(error, "the column %s stands twice", found->name);
        if (!found && row->cells[i].length > 0 && unknown->len < 200)
            g_string_append_printf(unknown, "%s%.*s", unknown->len > 0 ? ", " : "",
                                   SPAN_FORMAT(row->cells[i]));
        g_ptr_array_add(columns, found && job_column_is_read(found) ? (gpointer)found : NULL);
    }
    return has_column(columns, "requested_bytes") || has_column(columns, "peak_bytes") ||
           error_set(error, "the header has neither requested_bytes nor peak_bytes");
}

GPtrArray *csv_header_match(const csv_row *row, const char *name, read_log *log, GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) unknown = g_string_new(NULL);
    if (!match_cells(row, columns, unknown, error)) {
        g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ", name, row->line);
        return NULL;
    }
    if (unknown->len > 0)
        read_log_assume(log, "Columns that memreport does not know were ignored: %s.",
                        unknown->str);
    return g_steal_pointer(&columns);
}

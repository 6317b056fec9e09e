/* rows.h - split CSV into rows of cells, with libcsv. */
#ifndef MEMREPORT_CSV_ROWS_H
#define MEMREPORT_CSV_ROWS_H

#include "source/input.h"

typedef struct {
    const span *cells; /* each is also NUL-terminated; borrowed for the call */
    size_t count;      /* as written */
    size_t filled;     /* without the empty cells at the end; never 0 */
    gint64 line;       /* where it starts */
    gint64 last_line;
} csv_row;

/* Returning FALSE stops the read, with or without an error. */
typedef gboolean (*csv_row_sink)(const csv_row *row, void *data, GError **error);

/* Passes on each row that is not empty, after skipping the first skip_lines lines unparsed.
 * Fails on a quote that is never closed, and on a row over INPUT_LINE_LIMIT_BYTES. */
gboolean csv_rows_read(input *in, char separator, gint64 skip_lines, csv_row_sink sink, void *data,
                       GError **error);

/* What ends the lines of a file that starts with head: LF, or CR if it has no LF. */
char csv_line_end(span head);

#endif

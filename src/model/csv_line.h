/* csv_line.h - records spelt as lines of CSV, for exports and for the archive. */
#ifndef MEMREPORT_CSV_LINE_H
#define MEMREPORT_CSV_LINE_H

#include "model/column.h"
#include "util/span.h"

/* Each appends one line, with its LF. Text is made valid UTF-8, and gets an apostrophe in front if
 * a spreadsheet would run it as a formula. */
void csv_line_append_header(GString *out, const column *columns);
void csv_line_append(GString *out, const column *columns, const void *record);

/* The text of a cell, without the apostrophe that csv_line_append gave it. */
const char *csv_cell_restore(const char *cell);

#endif

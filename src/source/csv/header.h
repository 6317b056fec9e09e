/* header.h - find the header of a job CSV, and match its names to columns. */
#ifndef MEMREPORT_CSV_HEADER_H
#define MEMREPORT_CSV_HEADER_H

#include "model/column.h"
#include "model/read_log.h"
#include "source/csv/rows.h"

typedef struct {
    char separator;
    gint64 lines_above; /* titles and empty lines */
} csv_layout;

/* Looks for a header in the first lines of head. */
gboolean csv_header_find(span head, csv_layout *layout);

/* Whether row names several of our columns, one of them as no scheduler spells it. */
gboolean csv_row_is_header(const csv_row *row);

/* The job column that each cell fills, or NULL for one that is derived or not ours. Returns NULL
 * and sets error if the rows below cannot be jobs. Unknown names are noted in log. */
GPtrArray *csv_header_match(const csv_row *row, const char *name, read_log *log, GError **error);

#endif

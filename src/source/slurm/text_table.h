/* text_table.h - read the rows of sacct or sstat text: with -P, -p or --delimiter, in fixed width,
 * or as a spreadsheet saved it. One file may hold several tables. */
#ifndef MEMREPORT_SLURM_TEXT_TABLE_H
#define MEMREPORT_SLURM_TEXT_TABLE_H

#include "source/slurm/text_row.h"

typedef struct {
    /* The row is borrowed. Returning FALSE with error set stops the read. */
    gboolean (*take)(const text_row *row, gint64 line, void *data, GError **error);
    /* Tells of a row that was skipped, by the text where its id should be. */
    gboolean (*lose)(span id, void *data, GError **error);
    void *data;
} text_row_sink;

/* Malformed rows go to log. Fails without a header, for a needed column that is cut short, and
 * if there are rows or error messages but no row can be read. */
gboolean text_table_read(input *in, read_log *log, const text_row_sink *sink, GError **error);

#endif

/* text_cells.h - give the cells of one record to the columns of its table. */
#ifndef MEMREPORT_SLURM_TEXT_CELLS_H
#define MEMREPORT_SLURM_TEXT_CELLS_H

#include "source/slurm/text_header.h"

typedef struct {
    const text_header *header;
    read_log *log;
    date_order dates;
    gboolean noted[FIELD_COUNT]; /* the log knows that the column is cut short */
} text_fitter;

typedef enum {
    FIT_DONE,
    FIT_MALFORMED, /* this record is bad */
    FIT_HOPELESS,  /* the table is */
} fit_result;

/* Each fills row, which borrows from the cells, or sets error to the cause. */

/* sacct escapes nothing, so cells beyond the header's count must be pieces of what users type.
 * They are joined again if contiguous, which says that all lie in one line of text. */
fit_result text_fit_cells(text_fitter *fitter, const span *cells, size_t count, gboolean contiguous,
                          text_row *row, GError **error);

fit_result text_fit_fixed(text_fitter *fitter, span line, text_row *row, GError **error);

#endif

/* text_header.h - the layout of a table that sacct or sstat printed. */
#ifndef MEMREPORT_SLURM_TEXT_HEADER_H
#define MEMREPORT_SLURM_TEXT_HEADER_H

#include "source/slurm/text_row.h"

/* Slurm has about 120 fields. */
#define TEXT_COLUMN_LIMIT 256
#define TEXT_SEPARATOR_LIMIT 16

typedef struct {
    text_field field;
    gboolean free; /* see text_column_is_free */
    size_t offset; /* these two in a fixed-width table */
    size_t width;
} text_column;

typedef struct {
    char separator[TEXT_SEPARATOR_LIMIT + 1]; /* empty in a fixed-width table */
    gboolean is_csv;                          /* saved by a spreadsheet, so cells may be quoted */
    gboolean padded;                          /* spaces stand beside the separators */
    size_t count;
    size_t id_column; /* these two are count if there is none */
    size_t first_free;
    text_column columns[TEXT_COLUMN_LIMIT];
} text_header;

/* Whether line is a header. One in fixed width still needs text_header_measure. */
gboolean text_header_parse(span line, text_header *header);

/* Takes the widths from the line of dashes below a fixed-width header. */
gboolean text_header_measure(text_header *header, span names, span dashes);

/* Looks through the first lines of head. Returns the header's line number, or 0. */
gint64 text_header_find(span head, text_header *header);

/* Whether head has rows that look like sacct's. */
gboolean text_has_slurm_rows(span head);

/* Takes the next cell off the front of rest, as span_next does. */
gboolean text_header_next_cell(const text_header *header, span *rest, span *cell);

#endif

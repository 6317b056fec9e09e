/* table.h - stream records as CSV, or as a JSON array of objects. */
#ifndef MEMREPORT_TABLE_H
#define MEMREPORT_TABLE_H

#include <stdio.h>

#include "model/column.h"
#include "render/format.h"

typedef struct table_writer table_writer;

/* out and columns are borrowed. Nothing is written before the first row or the finish. Write
 * errors are left on the stream. */
table_writer *table_writer_new(FILE *out, output_format format, const column *columns);
void table_writer_add(table_writer *table, const void *record);
void table_writer_finish(table_writer *table);

/* Accepts NULL. */
void table_writer_free(table_writer *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(table_writer, table_writer_free)

#endif

/* db_rows.h - decode the rows of sql/jobs.sql. */
#ifndef MEMREPORT_SLURM_DB_ROWS_H
#define MEMREPORT_SLURM_DB_ROWS_H

#include "source/slurm/db_select.h"
#include "source/slurm/run.h"

/* What gives a row's ids their meaning. */
typedef struct {
    const db_catalog *catalog;
    const db_selection *selection;
    GHashTable *owners; /* see owners.h */
} db_context;

/* What the rows of one run share, and rows of other runs do not. */
guint64 db_row_key(const db_row *row);

/* The end time, by which rows are ordered; 0 while the job runs. */
gint64 db_row_end(const db_row *row);

/* Starts run from a row. FALSE if the job never ran. */
gboolean db_row_job(const db_row *row, const db_context *context, slurm_run *run);

/* Adds the row's step to run, if it has one. */
gboolean db_row_step(const db_row *row, const db_context *context, slurm_run *run, GError **error);

#endif

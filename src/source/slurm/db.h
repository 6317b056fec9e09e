/* db.h - jobs as the slurmdbd database records them. */
#ifndef MEMREPORT_SLURM_DB_H
#define MEMREPORT_SLURM_DB_H

#include "source/reader.h"

/* Emits each cluster's jobs in order of their end. Of a running job the database has only the
 * steps that have ended. */
gboolean slurm_db_read_recorded(const read_request *request, GError **error);

#endif

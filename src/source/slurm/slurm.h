/* slurm.h - jobs from Slurm: its database, its commands, and their saved text. */
#ifndef MEMREPORT_SLURM_H
#define MEMREPORT_SLURM_H

#include "source/reader.h"

/* Whether the configuration names Slurm as a source. */
gboolean slurm_is_configured(const slurm_config *config);

/* Whether it names a database, and the caller is not barred from reading its credentials. */
gboolean slurm_db_is_permitted(const slurm_config *config);

/* Also runs sacct and sstat, where installed, if the database shows wanted jobs as running. */
gboolean slurm_db_read(const read_request *request, GError **error);
gboolean slurm_db_extent(const read_request *request, source_extent *extent, GError **error);

/* Runs sacct, and sstat for running jobs. */
gboolean slurm_commands_read(const read_request *request, GError **error);

/* What sacct and sstat print. */
extern const file_format sacct_format;

#endif

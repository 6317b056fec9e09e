/* text.h - assemble jobs from the rows of sacct and sstat, saved or live. A run that appears in
 * several inputs counts once, and what sstat says of a running job joins what sacct does. */
#ifndef MEMREPORT_SLURM_TEXT_H
#define MEMREPORT_SLURM_TEXT_H

#include "source/slurm/run.h"

typedef struct slurm_text slurm_text;

/* Whether a node of the job's cluster has exactly this much memory. */
typedef gboolean (*slurm_node_test)(const job_record *job, gint64 bytes, void *data);

/* is_node_size may be NULL. */
slurm_text *slurm_text_new(slurm_node_test is_node_size, void *data);

/* Accepts NULL. */
void slurm_text_free(slurm_text *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(slurm_text, slurm_text_free)

/* Emits finished jobs, and holds running ones back. */
gboolean slurm_text_read(slurm_text *text, const read_request *request, input *in, GError **error);

/* The running jobs that sacct listed and the query wants, as slurm_run. Borrowed. */
const GPtrArray *slurm_text_running(const slurm_text *text);

/* How many rows have been read. */
gint64 slurm_text_rows(const slurm_text *text);

/* Emits the running jobs. */
gboolean slurm_text_finish(slurm_text *text, const read_request *request, GError **error);

#endif

/* text.h - assemble jobs from the rows of sacct and sstat, saved or live. A run that appears in
 * several inputs counts once, and what sstat says of a running job joins what sacct does. */
#ifndef MEMREPORT_SLURM_TEXT_H
#define MEMREPORT_SLURM_TEXT_H

#include "source/slurm/run.h"

typedef struct slurm_text slurm_text;

/* Whether a node of the job's cluster has exactly this much memory. */
typedef gboolean (*slurm_node_test)(const job_record *job, gint64 bytes, void *data);

/* is_node_size is NULL for saved text. */
slurm_text *slurm_text_new(slurm_node_test is_node_size, void *data);

/* Accepts NULL. */
void slurm_text_free(slurm_text *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(slurm_text, slurm_text_free)

/* A listing may lack steps of the jobs that had started by some moment. Those jobs are only added
 * to left_out, as gint64 raw ids, to be read again. All zero for a listing that is whole. */
typedef struct {
    gint64 moment;
    GArray *left_out;
} slurm_text_cut;

/* Emits finished jobs, and holds running ones back. */
gboolean slurm_text_read(slurm_text *text, const read_request *request, input *in,
                         slurm_text_cut cut, GError **error);

/* The gint64 raw ids of the running jobs that sacct listed and the query wants, to release. */
GArray *slurm_text_running(const slurm_text *text);

/* How many rows have been read. */
gint64 slurm_text_rows(const slurm_text *text);

/* Emits the running jobs. */
gboolean slurm_text_finish(slurm_text *text, const read_request *request, GError **error);

#endif

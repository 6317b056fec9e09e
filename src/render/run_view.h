/* run_view.h - the report of "memreport run". */
#ifndef MEMREPORT_RUN_VIEW_H
#define MEMREPORT_RUN_VIEW_H

#include "model/measurement.h"
#include "render/terminal.h"

/* Borrows everything. */
typedef struct {
    char **argv;
    const char *host;
    gint64 rank; /* UNKNOWN outside srun and mpirun */
    gboolean has_peers;
    gint64 cores; /* that the requests are for, or UNKNOWN */
    const measurement *result;
    const GArray *requests; /* run_request */
} run_view;

/* Both write in one piece, so that the reports of several ranks do not mingle. With a rank, each
 * line of the text starts with it and the host. */
void run_view_print(const terminal *screen, const run_view *view);
void run_view_write_json(FILE *out, const run_view *view);

#endif

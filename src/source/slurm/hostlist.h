/* hostlist.h - Slurm's short form for lists of nodes: n[01-04,07],gpu1. */
#ifndef MEMREPORT_SLURM_HOSTLIST_H
#define MEMREPORT_SLURM_HOSTLIST_H

#include "util/span.h"

/* The name at a position counted from 0, to g_free. NULL if the list is shorter or malformed. */
char *hostlist_nth(span list, gint64 position);

#endif

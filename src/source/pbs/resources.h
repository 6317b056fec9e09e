/* resources.h - the grammar of PBS sizes, resource requests and host lists. */
#ifndef MEMREPORT_PBS_RESOURCES_H
#define MEMREPORT_PBS_RESOURCES_H

#include "model/job.h"
#include "util/span.h"

/* 2099860kb, 8GB, 30, 4mw. The dialect decides the size of a word. */
gboolean pbs_size_parse(span text, scheduler_kind dialect, gint64 *bytes);

/* Totals over a request's chunks, nodes or tasks. What it does not name is 0. */
typedef struct {
    gint64 chunks;
    gint64 cores;
    gint64 gpus;
    gint64 bytes;
    gint64 largest_bytes; /* of one chunk */
} pbs_layout;

/* Each returns FALSE if a count or size in it is malformed or out of range. */

/* 2:ncpus=8:mem=16gb+1:ncpus=1. The sizes are those of resource, "mem" or "vmem". */
gboolean pbs_select_parse(span text, const char *resource, pbs_layout *layout);

/* 4:ppn=8:gpus=1+host7:ppn=2 */
gboolean pbs_nodes_parse(span text, pbs_layout *layout);

/* -L tasks=2:lprocs=8:memory=16gb -L tasks=1 */
gboolean pbs_tasks_parse(span text, pbs_layout *layout);

/* Each appends the request as request_form.name spells it: the size is taken out of the largest
 * chunks and their resource put last, as in "select=2:ncpus=8:mem". */
void pbs_select_append_name(GString *name, span text, const char *resource, gint64 largest_bytes);
void pbs_tasks_append_name(GString *name, span text, gint64 largest_bytes);

/* Counts the distinct hosts and the slots of n1/0+n1/1+n2/0-3,6+n3/0*13. Both are 0
 * for a damaged list. */
void pbs_hosts_count(span exec_host, gint64 *hosts, gint64 *cores);

#endif

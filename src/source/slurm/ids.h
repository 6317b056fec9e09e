/* ids.h - job ids as Slurm selects by them. */
#ifndef MEMREPORT_SLURM_IDS_H
#define MEMREPORT_SLURM_IDS_H

/* The numbers that the NULL-terminated ids start with, between commas, to g_free. They select
 * whole arrays, from which query_matches picks a task. NULL if no id can be Slurm's. */
char *slurm_id_list(const char *const *ids);

#endif

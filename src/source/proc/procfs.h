/* procfs.h - what Linux's /proc says of one process. Each read fails once the process is gone. */
#ifndef MEMREPORT_PROCFS_H
#define MEMREPORT_PROCFS_H

#include "util/units.h"

typedef struct {
    char name[32];
    int parent;
    char state;      /* R, S, T, Z and so on */
    gboolean forked; /* it has not called exec since, so it shares its parent's pages */
    gint64 threads;
    gint64 faults;
    double cpu_s; /* with that of the children that it has waited for */
} proc_stat;

gboolean procfs_read_stat(int pid, proc_stat *stat);

/* The kernel's counters, which cost the same to read whatever their size. */
typedef struct {
    gint64 resident_bytes;
    gint64 anonymous_bytes; /* the rest is files and shared memory */
    gint64 shmem_bytes;
    gint64 resident_peak_bytes;
    gint64 virtual_bytes;
    gint64 virtual_peak_bytes;
} proc_memory;

static inline gint64 proc_mapped_bytes(const proc_memory *memory)
{
    return memory->resident_bytes - memory->anonymous_bytes;
}

/* Also fails for a zombie, which has no memory. */
gboolean procfs_read_memory(int pid, const proc_stat *stat, proc_memory *memory);

/* The kernel walks every page for these: some milliseconds for each GiB. */
typedef struct {
    gint64 resident_bytes;
    gint64 anonymous_bytes;
    gint64 proportional_bytes; /* each page over the number of processes that map it */
} proc_rollup;

/* Also fails for a process that may not be inspected, such as a setuid program. */
gboolean procfs_read_rollup(int pid, proc_rollup *rollup);

/* The shared memory of the whole host, or UNKNOWN. */
gint64 procfs_host_shmem_bytes(void);

#endif

/* peak.h - a job's peak, from its master record and those of its tasks. */
#ifndef MEMREPORT_SGE_PEAK_H
#define MEMREPORT_SGE_PEAK_H

#include "source/sge/site.h"

/* The records of one run. */
typedef struct {
    const sge_record *master;
    const sge_usage *tasks;
    size_t task_count;
    gboolean lacks_master; /* the first task's record stands in for it */
} sge_run;

/* The master's for 0, and then the tasks' up to task_count. */
static inline const sge_usage *sge_run_part(const sge_run *run, size_t index)
{
    return index == 0 ? &run->master->usage : &run->tasks[index - 1];
}

/* Why a peak is not simply what was measured. */
typedef enum {
    DOUBT_NONE,
    DOUBT_SUMMED,      /* one record for several hosts may add up tasks that ran in turn */
    DOUBT_UNSAMPLED,   /* sampling missed the job, a task, or the peak of a virtual size */
    DOUBT_OTHER_HOSTS, /* too little CPU time for the record to cover all hosts */
    DOUBT_NO_MASTER,
    DOUBT_RESERVED, /* ACCT_RESERVED_USAGE: the record repeats the request */
    DOUBT_WRAPPED,
} sge_doubt;

/* Sizes are 0 where nothing was measured. */
typedef struct {
    memory_kind kind;
    gint64 high_bytes;
    gint64 low_bytes;
    gint64 host_bytes; /* on the busiest host */
    gint64 hosts;      /* that left a record */
    gint64 resident_bytes;
    gint64 virtual_bytes;
    gint64 mean_bytes;
    double cpu_s;
    gboolean whole_resident; /* resident_bytes is of all processes, not only of the largest */
    sge_doubt doubt;
} sge_peak;

sge_peak sge_peak_of(sge_site *site, const sge_run *run);

/* One record's share of the peak, as the same kind of size. */
gint64 sge_peak_part(const sge_peak *peak, const sge_run *run, size_t index);

#endif

/* sample.h - what capacity keeps of a job until its workload's advice is known. */
#ifndef MEMREPORT_SAMPLE_H
#define MEMREPORT_SAMPLE_H

#include "analysis/capacity/timeline.h"
#include "model/capacity.h"
#include "util/key.h"

/* Stands for one partition of one cluster. */
static inline guint64 partition_key(const job_record *job)
{
    return key_with_text(key_with_text(0, job->cluster), job->partition);
}

/* Within the limits of units.h. A size is UNKNOWN or above 0. */
typedef struct {
    gint64 workload; /* its number, or UNKNOWN; see roster.h */
    gint64 group;    /* see tally.h */
    gint64 end;
    gint64 wait_s;
    gint64 elapsed_s; /* these three are 0 if unknown */
    gint64 cores;
    gint64 nodes;
    memory_kind peak_kind;
    peak_quality quality;
    gint64 requested_bytes;
    gint64 peak_bytes; /* these three are UNKNOWN unless the peak is trusted */
    gint64 need_bytes;
    gint64 node_peak_bytes;
} job_sample;

/* The sample is borrowed for the call. Returning FALSE with error set stops the work. */
typedef gboolean (*sample_sink)(const job_sample *sample, void *data, GError **error);

/* A sample, with what follows from it once every job has been read. */
typedef struct {
    const job_sample *sample;
    guint partition;
    gboolean whole_nodes;
    gint64 core_bytes; /* on the partition's nodes, if jobs share them and it is known; or 0 */
    double core_s;     /* of the whole run */
    time_stint stint;
    gint64 bytes[CAPACITY_SCENARIOS]; /* its request in each scenario; may be UNKNOWN */
} sized_job;

/* What a lower request would have freed, over the whole run. */
static inline byte_seconds sized_job_freed(const sized_job *job)
{
    gint64 cut_bytes = MAX(job->bytes[AS_REQUESTED] - job->bytes[AS_ADVISED], 0);
    return (byte_seconds)cut_bytes * job->sample->elapsed_s;
}

/* The memory that a job holds above its trusted peak, or UNKNOWN. */
static inline gint64 sample_unused_bytes(const job_sample *sample)
{
    if (sample->requested_bytes <= 0 || sample->peak_bytes <= 0)
        return UNKNOWN;
    return MAX(sample->requested_bytes - sample->peak_bytes, 0);
}

/* The cores, beyond its own, whose share of such nodes' memory a job takes. It is counted in
 * bytes of that share, so that sums are exact. */
static inline gint64 stranded_bytes(gint64 core_bytes, gint64 cores, gint64 bytes)
{
    return MAX(bytes - size_times(core_bytes, cores), 0);
}

/* One core's share of a node's memory. */
static inline gint64 node_core_bytes(node_shape node)
{
    return MAX(node.bytes / node.cores, 1);
}

#endif

/* peaks.h - the peaks of a run, from its samples and the kernel's high-water marks. */
#ifndef MEMREPORT_PEAKS_H
#define MEMREPORT_PEAKS_H

#include "model/measurement.h"
#include "source/proc/footprint.h"

/* Starts zeroed. */
typedef struct {
    measurement found; /* its sizes and largest processes so far */
    footprint previous;
    gint64 sampled_bytes; /* the peak of the samples alone */
    gint64 open_bytes;    /* an upper bound that a walk could still lower */
    gint64 reach_bytes;   /* where that bound may be by the next sample */
    gint64 highest_mark_bytes;
    /* Of the processes that have gone, the likeliest to have grown most after its last sample. */
    struct {
        process_peak process;
        gint64 likely_bytes;
        gint64 others_bytes; /* what the rest of the family held */
        gint64 others_summed_bytes;
        gint64 family_virtual_bytes;
        gint64 growing_peers; /* went at the same time, and may have grown as much */
    } suspect;
} run_peaks;

/* Adds a sample; walked says that size is exact. Returns the peak since the last one. */
gint64 peaks_add(run_peaks *peaks, const family *all, const footprint *size, gboolean walked);

/* Adds the high-water mark that wait4 gives for the largest of all the ended processes. */
void peaks_add_last_mark(run_peaks *peaks, gint64 mark_bytes);

/* Copies out what was found. */
void peaks_finish(const run_peaks *peaks, measurement *result);

#endif

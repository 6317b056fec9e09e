/* measurement.h - what watching a command and its descendants found. */
#ifndef MEMREPORT_MEASUREMENT_H
#define MEMREPORT_MEASUREMENT_H

#include "model/column.h"
#include "util/units.h"

#define MEASUREMENT_PROCESSES 5
#define MEASUREMENT_POINTS 48

/* The whole family at one moment. */
typedef struct {
    gint64 time;
    double elapsed_s;
    gint64 resident_bytes;      /* with shared pages counted once */
    gint64 resident_high_bytes; /* the most that it can be, where sharing is in doubt */
    gint64 summed_bytes;        /* each process's resident size, added up */
    gint64 virtual_bytes;
    gint64 peak_bytes; /* so far, with the spikes between samples */
    gint64 processes;
    double cpu_s;
} usage_sample;
extern const column usage_sample_columns[];

typedef struct {
    char name[32];
    gint64 pid;
    gint64 peak_bytes;
    gint64 virtual_bytes;
} process_peak;
extern const column process_peak_columns[];

/* Sizes are simultaneous peaks, and UNKNOWN where the command ended too soon to tell. */
typedef struct {
    gint64 exit_status; /* UNKNOWN if a signal ended it */
    gint64 signal;      /* UNKNOWN if none did */
    double elapsed_s;
    double cpu_s;
    gint64 peak_bytes;      /* resident, with shared pages counted once */
    gint64 peak_high_bytes; /* the most that it can have been; peak_bytes if that is sure */
    gint64 summed_peak_bytes;
    gint64 virtual_peak_bytes;
    gboolean spiked;     /* the peak fell between samples */
    gint64 growth_bytes; /* over the last part of the run, if it was still growing; else 0 */
    gint64 most_processes;
    gint64 left_running;
    const char *launcher; /* a program seen that starts its work elsewhere, or NULL; static */
    double own_cpu_s;     /* what measuring cost */

    process_peak largest[MEASUREMENT_PROCESSES]; /* largest first */
    int largest_count;
    gint64 history[MEASUREMENT_POINTS]; /* the resident peak of each equal part of the run */
    int history_count;
} measurement;
extern const column measurement_columns[];

/* The signal that ended the command or, as a shell's status shows it, a child; or UNKNOWN. */
static inline gint64 measurement_fatal_signal(const measurement *result)
{
    gboolean from_shell = result->exit_status > 128 && result->exit_status < 128 + 32;
    return from_shell ? result->exit_status - 128 : result->signal;
}

/* A request that would cover the command. */
typedef struct {
    const char *scheduler; /* for people; static */
    const char *prefix;    /* of a line in a job script; static */
    char *directive;
    gint64 bytes;
    const char *remark; /* or empty; static */
} run_request;
extern const column run_request_columns[];

#endif

/* supervise.h - run a command as if we were not there, and measure it. */
#ifndef MEMREPORT_SUPERVISE_H
#define MEMREPORT_SUPERVISE_H

#include "model/measurement.h"

/* Receives each sample; last is set for the one after the command has ended. */
typedef void (*sample_sink)(const usage_sample *sample, gboolean last, void *data);

/* Runs argv, looked up on the path, until it ends; descendants that outlive it are left alone.
 * It gets our descriptors, process group, signal mask and the signals sent to us; we stop when it
 * stops, and it is killed if we are.
 *
 * This takes over the process: afterwards every signal is blocked, and standard input and output
 * are /dev/null. Descriptors 0 to 2 must hold nothing of the caller's own.
 *
 * If the command cannot be started, fails with result->exit_status as a shell would set it. */
gboolean supervise(char **argv, sample_sink sink, void *data, measurement *result, GError **error);

/* Acts on a blocked signal as a process that had never handled it would. */
void supervise_raise(int signal_number);

#endif

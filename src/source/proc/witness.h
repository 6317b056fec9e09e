/* witness.h - an idle child that shares our process group, our job and our signals.
 *
 * A signal does not say whether it was sent to one process or to many. One that the witness got
 * too has reached the command already, and passing it on would make two of one Ctrl-C. */
#ifndef MEMREPORT_WITNESS_H
#define MEMREPORT_WITNESS_H

#include <glib.h>

typedef struct {
    int pid; /* 0 if it could not be started; it then sees nothing */
    int socket;
} witness;

/* Call with all signals blocked. command_pid is the process that witness_watch is about. */
witness witness_start(int command_pid);

/* Whether it has had this signal since it was last asked. */
gboolean witness_saw(const witness *helper, int signal_number);

/* While watching, it sends us SIGCONT whenever the command is not stopped. */
void witness_watch(const witness *helper, gboolean watching);

/* Ends it and waits for it. */
void witness_stop(witness *helper);

#endif

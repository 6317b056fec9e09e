/* command.h - run another program, without a shell and in bounded time. */
#ifndef MEMREPORT_COMMAND_H
#define MEMREPORT_COMMAND_H

#include <glib.h>

typedef struct command command;

typedef struct {
    const char *const *argv; /* argv[0] is looked up on the path */
    char **environment;      /* NULL inherits ours */
    int input_fd;            /* its standard input, still the caller's; 0 gives it none */
    gint64 timeout_s;        /* the most time to spend waiting for it, in all; 0 is no limit */
} command_options;

/* Returns NULL and sets error if the program cannot be started. */
command *command_start(const command_options *options, GError **error);

/* Reads its standard output. Returns the bytes read, 0 once it has exited with status 0, or
 * -1 with an error that quotes its standard error if it failed or timed out. */
gssize command_read(command *child, char *buffer, size_t size, GError **error);

/* The start of its standard error so far, trimmed. Borrowed. */
const char *command_complaint(command *child);

/* Its exit status, or -1 if it is running, timed out or died of a signal. */
int command_exit_status(const command *child);

/* Kills it if it still runs. Accepts NULL. */
void command_free(command *child);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(command, command_free)

/* Reads the rest of its output, up to 256 MiB. Returns text to g_free, or NULL as for
 * command_read. */
char *command_read_all(command *child, GError **error);

/* command_start and command_read_all in one. */
char *command_output(const command_options *options, GError **error);

#endif

#include "util/command.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/error.h"
#include "util/units.h"

#define COMPLAINT_LIMIT_BYTES 1000
#define OUTPUT_LIMIT_BYTES (256 * MIB)

struct command {
    char *name;
    GPid pid; /* 0 once reaped */
    int exit_status;
    struct pollfd pipes[2]; /* output, then errors; fd -1 once closed */
    GString *complaint;
    gint64 timeout_s;
    gint64 waited_us;
};

static void prepare_child(gpointer data)
{
    int input_fd = GPOINTER_TO_INT(data);
    if (input_fd > 0)
        dup2(input_fd, STDIN_FILENO);
    signal(SIGPIPE, SIG_DFL);
}

command *command_start(const command_options *options, GError **error)
{
    g_autoptr(command) child = g_new0(command, 1);
    *child = (command){.name = g_strdup(options->argv[0]),
                       .exit_status = -1,
                       .pipes = {{-1, POLLIN, 0}, {-1, POLLIN, 0}},
                       .complaint = g_string_new(NULL),
                       .timeout_s = options->timeout_s};
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)options->argv, options->environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                  GINT_TO_POINTER(options->input_fd), &child->pid, NULL,
                                  &child->pipes[0].fd, &child->pipes[1].fd, &cause)) {
        gboolean missing = g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
        error_set(error, "cannot run %s: %s", child->name,
                  missing ? "it is not installed, or not on the path" : cause->message);
        return NULL;
    }
    return g_steal_pointer(&child);
}

static void close_pipe(struct pollfd *end)
{
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
}

static void read_complaint(command *child)
{
    char buffer[4096];
    ssize_t count = read(child->pipes[1].fd, buffer, sizeof buffer);
    size_t room = COMPLAINT_LIMIT_BYTES - child->complaint->len;
    if (count <= 0)
        close_pipe(&child->pipes[1]);
    else
        g_string_append_len(child->complaint, buffer, (gssize)MIN((size_t)count, room));
}

/* Waits up to wait_ms for either pipe, and collects standard error. */
static gboolean wait_for_pipes(command *child, int wait_ms, GError **error)
{
    if (child->timeout_s > 0 && child->waited_us >= child->timeout_s * G_USEC_PER_SEC)
        return error_set(error, "%s did not finish within %" G_GINT64_FORMAT " s", child->name,
                         child->timeout_s);
    gint64 before_us = g_get_monotonic_time();
    child->pipes[0].revents = child->pipes[1].revents = 0;
    if (poll(child->pipes, 2, wait_ms) < 0 && errno != EINTR)
        return error_errno(error, "cannot wait for %s", child->name);
    child->waited_us += g_get_monotonic_time() - before_us;
    if (child->pipes[1].revents)
        read_complaint(child);
    return TRUE;
}

static gboolean reap(command *child, GError **error)
{
    int status = 0;
    pid_t reaped = 0;
    while ((reaped = waitpid(child->pid, &status, WNOHANG)) == 0)
        if (!wait_for_pipes(child, 1, error))
            return FALSE;
    child->pid = 0;
    if (reaped < 0)
        return error_errno(error, "cannot wait for %s", child->name);
    if (poll(&child->pipes[1], 1, 0) > 0)
        read_complaint(child);

    if (WIFSIGNALED(status))
        return error_set(error, "%s was killed by signal %d", child->name, WTERMSIG(status));
    child->exit_status = WEXITSTATUS(status);
    const char *complaint = command_complaint(child);
    return child->exit_status == 0 ||
           error_set(error, "%s failed with exit status %d%s%s", child->name, child->exit_status,
                     *complaint ? ": " : "", complaint);
}

gssize command_read(command *child, char *buffer, size_t size, GError **error)
{
    while (child->pipes[0].fd >= 0) {
        if (!wait_for_pipes(child, 200, error))
            return -1;
        if (!child->pipes[0].revents)
            continue;
        ssize_t count = read(child->pipes[0].fd, buffer, size);
        if (count > 0)
            return count;
        if (count < 0) {
            error_errno(error, "cannot read from %s", child->name);
            return -1;
        }
        close_pipe(&child->pipes[0]);
    }
    return child->pid == 0 || reap(child, error) ? 0 : -1;
}

const char *command_complaint(command *child)
{
    g_string_truncate(child->complaint, strlen(g_strstrip(child->complaint->str)));
    return g_strdelimit(child->complaint->str, "\r\n", ' ');
}

int command_exit_status(const command *child)
{
    return child->exit_status;
}

void command_free(command *child)
{
    if (!child)
        return;
    close_pipe(&child->pipes[0]);
    close_pipe(&child->pipes[1]);
    if (child->pid > 0 && kill(child->pid, SIGKILL) == 0)
        waitpid(child->pid, NULL, 0);
    g_string_free(child->complaint, TRUE);
    g_free(child->name);
    g_free(child);
}

char *command_read_all(command *child, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char buffer[16384];
    gssize count = 0;
    while ((count = command_read(child, buffer, sizeof buffer, error)) > 0) {
        g_string_append_len(text, buffer, count);
        if (text->len > OUTPUT_LIMIT_BYTES) {
            error_set(error, "%s printed more than 256 MiB", child->name);
            return NULL;
        }
    }
    return count == 0 ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}

char *command_output(const command_options *options, GError **error)
{
    g_autoptr(command) child = command_start(options, error);
    return child ? command_read_all(child, error) : NULL;
}

#include "source/proc/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "source/proc/meter.h"
#include "source/proc/witness.h"
#include "util/error.h"

#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127

typedef struct {
    int pid;
    gboolean ended;
    int wait_status;
    witness helper;
    meter *gauge;
} supervised;

/* What the command must inherit, and we must change. */
typedef struct {
    sigset_t mask;
    struct sigaction on_child;
} signal_state;

static signal_state take_over_signals(void)
{
    signal_state inherited;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inherited.mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited.on_child);
    return inherited;
}

G_GNUC_NORETURN static void become_command(char **argv, const signal_state *inherited, int parent,
                                           int failure_fd)
{
    /* SIGKILL is the one signal that we cannot pass on. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(STATUS_CANNOT_RUN);
    sigaction(SIGCHLD, &inherited->on_child, NULL);
    sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
    execvp(argv[0], argv);
    int cause = errno;
    _exit(write(failure_fd, &cause, sizeof cause) < 0 ? STATUS_CANNOT_RUN : STATUS_NOT_FOUND);
}

/* Returns its pid once it has called exec, or -1 with errno set. */
static int start_command(char **argv)
{
    signal_state inherited = take_over_signals();
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return -1;
    int parent = getpid();
    int pid = fork();
    if (pid == 0)
        become_command(argv, &inherited, parent, failure[1]);
    int cause = errno;
    close(failure[1]);
    if (pid > 0 && read(failure[0], &cause, sizeof cause) == sizeof cause) {
        waitpid(pid, NULL, 0);
        pid = -1;
    }
    close(failure[0]);
    errno = cause;
    return pid;
}

/* The other end of a pipe must notice when the command closes its own. */
static void let_go_of_streams(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    if (null > STDERR_FILENO)
        close(null);
}

void supervise_raise(int signal_number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
    sigprocmask(SIG_BLOCK, &one, NULL);
}

/* The shell waits for us, and learns in this way that its job has stopped. If someone then
 * continues the command alone, the witness continues us. */
static void stop_with_command(const supervised *child, int signal_number)
{
    if (child->helper.pid == 0 && signal_number == SIGSTOP)
        return;
    witness_watch(&child->helper, TRUE);
    supervise_raise(signal_number);
    witness_watch(&child->helper, FALSE);
}

static void reap(supervised *child)
{
    int status = 0;
    struct rusage usage;
    for (int pid = 0; (pid = wait4(-1, &status, WNOHANG | WUNTRACED, &usage)) > 0;) {
        if (WIFSTOPPED(status)) {
            if (pid == child->pid)
                stop_with_command(child, WSTOPSIG(status));
            continue;
        }
        meter_reaped(child->gauge, pid, &usage);
        if (pid == child->helper.pid)
            child->helper.pid = 0;
        if (pid == child->pid) {
            child->ended = TRUE;
            child->wait_status = status;
        }
    }
}

static void pass_on(const supervised *child, const siginfo_t *info)
{
    /* Our own, such as SIGPIPE from the log, and the witness's are not for the command. */
    gboolean from_process = info->si_code <= 0;
    if (from_process && info->si_pid > 0 &&
        (info->si_pid == getpid() || info->si_pid == child->helper.pid))
        return;
    gboolean sent_to_all = witness_saw(&child->helper, info->si_signo);
    if (sent_to_all && getpgid(child->pid) == getpgrp())
        return;
    if (info->si_code == SI_QUEUE)
        sigqueue(child->pid, info->si_signo, info->si_value);
    else
        kill(child->pid, info->si_signo);
}

/* Handles signals until the time has passed or the command has ended. */
static void wait_a_while(supervised *child, double wait_s)
{
    sigset_t all;
    sigfillset(&all);
    gint64 deadline_us = g_get_monotonic_time() + (gint64)(wait_s * G_USEC_PER_SEC);
    for (gint64 left_us = 0;
         !child->ended && (left_us = deadline_us - g_get_monotonic_time()) > 0;) {
        struct timespec left = {left_us / G_USEC_PER_SEC, left_us % G_USEC_PER_SEC * 1000};
        siginfo_t info;
        int signal_number = sigtimedwait(&all, &info, &left);
        if (signal_number == SIGCHLD)
            reap(child);
        else if (signal_number > 0)
            pass_on(child, &info);
    }
}

static gboolean is_on_path(const char *program)
{
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, program, NULL);
        if (access(path, F_OK) == 0)
            return TRUE;
    }
    return FALSE;
}

/* execvp reports a closed folder on the path as if the program were in it. Shells do not. */
static gboolean cannot_run(const char *program, measurement *result, GError **error)
{
    int cause = errno;
    gboolean missing =
        (cause == ENOENT || cause == EACCES) && !strchr(program, '/') && !is_on_path(program);
    result->exit_status = missing || cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
    return error_set(error, "cannot run %s: %s", program,
                     missing ? "command not found" : g_strerror(cause));
}

gboolean supervise(char **argv, sample_sink sink, void *data, measurement *result, GError **error)
{
    result->exit_status = STATUS_CANNOT_RUN;
    g_autoptr(meter) gauge = meter_new(error);
    if (!gauge)
        return FALSE;
    /* Orphans and daemons then become our children, and stay in view. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    supervised child = {.pid = start_command(argv), .gauge = gauge};
    if (child.pid < 0)
        return cannot_run(argv[0], result, error);
    let_go_of_streams();
    child.helper = witness_start(child.pid);
    meter_exclude(gauge, child.helper.pid);

    usage_sample sample;
    while (!child.ended) {
        double wait_s = meter_sample(gauge, &sample);
        if (sample.processes > 0)
            sink(&sample, FALSE, data);
        wait_a_while(&child, wait_s);
    }
    witness_stop(&child.helper);
    meter_finish(gauge, &sample, result);
    sink(&sample, TRUE, data);
    gboolean exited = WIFEXITED(child.wait_status);
    result->exit_status = exited ? WEXITSTATUS(child.wait_status) : UNKNOWN;
    result->signal = exited ? UNKNOWN : WTERMSIG(child.wait_status);
    return TRUE;
}

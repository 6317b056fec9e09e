#include "source/proc/witness.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "source/proc/procfs.h"
#include "util/file.h"

/* A question is a signal's number, or one of these. Each is answered with one byte. */
#define WATCH (-1)
#define REST (-2)

#define NAME "signal-witness"
#define WATCH_INTERVAL_MS 100
#define ANSWER_WITHIN_MS 1000

/* A scheduler signals a job's processes one by one, so ours may come a little later. */
#define LATE_SIGNAL_NS 20000000

/* A signal sent to every process called memreport is meant for the command, and must be passed
 * on. So the witness goes by another name. */
static void change_name(void)
{
    prctl(PR_SET_NAME, NAME);
    size_t length = 0;
    g_autofree char *words = file_read("/proc/self/cmdline", 64 * MIB, &length, NULL);
    if (words && strcmp(words, program_invocation_name) == 0) {
        memset(program_invocation_name, 0, length);
        g_strlcpy(program_invocation_name, NAME, length);
    }
}

static char take_signal(int signal_number)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, signal_number);
    return sigtimedwait(&wanted, NULL, &(struct timespec){0, LATE_SIGNAL_NS}) > 0 ? 1 : 0;
}

static void serve(int socket, int command_pid)
{
    gboolean watching = FALSE;
    for (;;) {
        struct pollfd asking = {socket, POLLIN, 0};
        proc_stat stat;
        if (poll(&asking, 1, watching ? WATCH_INTERVAL_MS : -1) <= 0) {
            if (watching && !(procfs_read_stat(command_pid, &stat) && stat.state == 'T'))
                kill(getppid(), SIGCONT);
            continue;
        }
        int question = 0;
        if (recv(socket, &question, sizeof question, 0) != sizeof question)
            return;
        watching = question == WATCH;
        char answer = 0;
        if (question > 0)
            answer = take_signal(question);
        send(socket, &answer, 1, MSG_NOSIGNAL);
    }
}

witness witness_start(int command_pid)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (witness){0, -1};
    int pid = fork();
    if (pid == 0) {
        close(ends[0]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        change_name();
        serve(ends[1], command_pid);
        _exit(0);
    }
    close(ends[1]);
    return (witness){MAX(pid, 0), ends[0]};
}

static gboolean ask(const witness *helper, int question)
{
    char answer = 0;
    /* An answer that came too late is not this question's. */
    while (recv(helper->socket, &answer, 1, MSG_DONTWAIT) == 1)
        continue;
    struct pollfd answering = {helper->socket, POLLIN, 0};
    return send(helper->socket, &question, sizeof question, MSG_NOSIGNAL | MSG_DONTWAIT) > 0 &&
           poll(&answering, 1, ANSWER_WITHIN_MS) > 0 && recv(helper->socket, &answer, 1, 0) == 1 &&
           answer;
}

gboolean witness_saw(const witness *helper, int signal_number)
{
    return ask(helper, signal_number);
}

void witness_watch(const witness *helper, gboolean watching)
{
    ask(helper, watching ? WATCH : REST);
}

void witness_stop(witness *helper)
{
    if (helper->socket >= 0)
        close(helper->socket);
    if (helper->pid > 0 && kill(helper->pid, SIGKILL) == 0)
        waitpid(helper->pid, NULL, 0);
    *helper = (witness){0, -1};
}

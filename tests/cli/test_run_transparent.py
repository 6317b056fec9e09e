"""A command under "memreport run" behaves as it does alone."""

import os
import pathlib
import pty
import select
import signal
import subprocess
import sys
import time

import pytest

# Names each signal that it gets. A wakeup pipe counts them all, where handlers would merge two.
LISTENER = """
import os, signal
source, sink = os.pipe()
os.set_blocking(sink, False)
signal.set_wakeup_fd(sink)
for number in (signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGHUP, signal.SIGWINCH):
    signal.signal(number, lambda *_: None)
print("ready", os.getpid(), flush=True)
while True:
    print(signal.Signals(os.read(source, 1)[0]).name, flush=True)
"""


def until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def state_of(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


@pytest.fixture
def listener(memreport):
    command = [memreport.path, "run", sys.executable, "-c", LISTENER]
    with subprocess.Popen(
        command,
        env=memreport.environment(),
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=os.setpgrp,
    ) as process:
        process.child = int(process.stdout.readline().split()[1])
        yield process
        process.kill()


def heard(listener):
    """The signals so far. SIGWINCH marks the end: having the highest number, it comes last."""
    listener.send_signal(signal.SIGWINCH)
    return [line.strip() for line in iter(listener.stdout.readline, "SIGWINCH\n")]


def test_streams_and_arguments_pass_untouched(memreport):
    payload = bytes(range(256)) * 1000
    script = 'cat; printf "%s|" "$@" >&2'
    done = memreport("run", "sh", "-c", script, "sh", "--help", "--", "", b"\xff", stdin=payload)
    assert done.stdout.encode(errors="surrogateescape") == payload
    assert done.stderr.startswith("--help|--||\udcff|memreport: ")


@pytest.mark.parametrize(
    "probe",
    [["env"], ["ls", "/proc/self/fd"], ["grep", "-E", "^Sig(Blk|Ign)|pgid", "/proc/self/status"]],
)
@pytest.mark.parametrize("closed", [[], [0, 2]])
def test_it_inherits_what_it_would_alone(memreport, tmp_path, probe, closed):
    def prepare():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])
        for descriptor in closed:
            os.close(descriptor)

    def output(command):
        return subprocess.check_output(command, env=memreport.environment(), preexec_fn=prepare)

    assert output([memreport.path, "run", "--log", tmp_path / "log", *probe]) == output(probe)
    assert (tmp_path / "log").read_text().startswith("time,")


def test_a_closed_output_is_seen_at_once(memreport):
    command = [memreport.path, "run", "sh", "-c", "exec sleep 600 >&-"]
    with subprocess.Popen(command, env=memreport.environment(), stdout=subprocess.PIPE) as process:
        readable = select.select([process.stdout], [], [], 60)[0]
        process.kill()
    assert readable


@pytest.mark.parametrize(
    ("script", "status"),
    [("exit 0", 0), ("exit 42", 42), ("exit 137", 137), ("kill $$", -15), ("kill -PIPE $$", -13)],
)
def test_it_ends_as_the_command_does(memreport, script, status):
    assert "Peak" in memreport("run", "sh", "-c", script, status=status).stderr


def test_a_command_that_cannot_run(memreport, tmp_path):
    (tmp_path / "closed").mkdir(mode=0)
    env = {"PATH": f"{tmp_path}/closed:{tmp_path}"}
    assert "not found" in memreport("run", "no-such-command", env=env, status=127).stderr
    (tmp_path / "closed").rmdir()
    (tmp_path / "text").write_text("echo hello\n")
    assert "Permission denied" in memreport("run", "text", env=env, status=126).stderr
    (tmp_path / "text").chmod(0o755)
    assert memreport("run", tmp_path / "text").stdout == "hello\n"
    assert "give a command" in memreport("run", "--", status=2).stderr


def test_a_closed_error_pipe_does_not_change_the_status(memreport):
    source, sink = os.pipe()
    os.close(source)
    command = [memreport.path, "run", "sh", "-c", "exit 7"]
    assert subprocess.call(command, env=memreport.environment(), stderr=sink) == 7
    os.close(sink)


def test_each_signal_arrives_once(listener):
    for number in (signal.SIGINT, signal.SIGUSR1, signal.SIGHUP):
        listener.send_signal(number)
        assert heard(listener) == [number.name]
        os.killpg(listener.pid, number)
        assert heard(listener) == [number.name]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_killing_it_kills_the_command(listener, number):
    listener.send_signal(number)
    assert listener.wait() == -number
    until(lambda: state_of(listener.child) == "Z")


def test_it_stops_and_continues_with_the_command(listener):
    for stopped, continued in ((listener.pid, listener.pid), (listener.child, listener.child)):
        os.kill(stopped, signal.SIGTSTP)
        until(lambda: state_of(listener.pid) == state_of(listener.child) == "T")
        os.kill(continued, signal.SIGCONT)
        until(lambda: "T" not in (state_of(listener.pid), state_of(listener.child)))
    assert heard(listener) == []


def test_job_control_in_a_real_shell(memreport):
    pid, terminal = pty.fork()
    if pid == 0:
        env = memreport.environment(PS1="PROMPT>", TERM="dumb", HISTFILE=os.devnull)
        os.execvpe("bash", ["bash", "--norc", "-i"], env)

    def say(keys, expected):
        os.write(terminal, keys.encode())
        seen = b""
        while expected.encode() not in seen:
            assert select.select([terminal], [], [], 60)[0], seen
            seen += os.read(terminal, 4096)

    try:
        say("", "PROMPT>")
        say(f"{memreport.path} run sed -u s/a/b/g\n", "\n")
        say("aaa\n", "bbb")
        say("\x1a", "Stopped")
        say("bg; wait; echo $((6 * 7))\n", "42")
        say("fg\n", "s/a/b/g")
        say("aaaa\n", "bbbb")
        say("\x03", "killed by signal 2")
        say("echo status $?\n", "status 130")
    finally:
        os.close(terminal)
        os.waitpid(pid, 0)

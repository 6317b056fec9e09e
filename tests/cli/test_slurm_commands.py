"""How sacct and sstat are run, and what happens when they misbehave."""

import json
import sys

import pytest

FIELDS = "JobID JobIDRaw Cluster User State Start End Elapsed NTasks ReqMem AllocTRES MaxRSS"
HEADER = FIELDS.replace(" ", "|")
TIMES = "1739174400|1739178000|01:00:00"
FINISHED = f"""{HEADER}
7|7|c|ann|COMPLETED|{TIMES}||4000M|cpu=1,node=1|
7.batch|7.batch|c||COMPLETED|{TIMES}|1||cpu=1,node=1|1048576"""
RUNNING = f"{HEADER}\n7_1|9|c|ann|RUNNING|1739174400|Unknown|01:00:00||1G|cpu=1,mem=1G,node=1|"
WINDOW = ("--since", "2025-02-10", "--until", "2025-02-11")


class Commands:
    """A folder of stand-ins for Slurm's programs, which log how they are called."""

    def __init__(self, memreport, folder):
        self.memreport = memreport
        self.folder = folder
        (folder / "site.yaml").touch()

    def install(self, name, out="", err="", then="pass", noise=""):
        if "sleep" in then:
            (self.folder / "site.yaml").write_text("command_timeout_s: 3")
        (self.folder / name).write_text(f"""#!{sys.executable} -IS
import json, os, sys, time
print(json.dumps([sys.argv[1:], dict(os.environ)]), file=open(sys.argv[0] + ".log", "a"))
print({noise!r}, end="", file=sys.stderr)
if "--helpformat" in sys.argv:
    sys.exit(print({FIELDS!r}))
print({out!r}, flush=True)
print({err!r}, file=sys.stderr, flush=True)
{then}
""")
        (self.folder / name).chmod(0o755)

    def calls(self, name):
        return [json.loads(line) for line in (self.folder / f"{name}.log").read_text().splitlines()]

    def run(self, *args, env=None, **options):
        site = {"PATH": self.folder, "MEMREPORT_CONFIG": self.folder / "site.yaml"}
        return self.memreport(*args, env=site | (env or {}), **options)

    def refusal(self, *args):
        done = self.run(*args, status=1)
        assert done.stdout == "" and done.stderr.count("\n") == 1
        return done.stderr


@pytest.fixture
def commands(memreport, tmp_path):
    return Commands(memreport, tmp_path)


def test_sacct_is_asked_only_for_fields_that_it_has(commands):
    commands.install("sacct", FINISHED)
    personal = {"SACCT_FORMAT": "user", "SLURM_TIME_FORMAT": "relative"}
    commands.run("export", "--user", "$(x); y", *WINDOW, env=personal)
    arguments, environment = commands.calls("sacct")[1]
    assert "--format=" + FIELDS.replace(" ", ",") in arguments
    assert "--allusers" in arguments and not any("$" in argument for argument in arguments)
    assert "SACCT_FORMAT" not in environment and environment["SLURM_TIME_FORMAT"] == "%s"


def test_a_long_window_is_read_in_slices_that_count_a_job_once(commands):
    commands.install("sacct", FINISHED)
    table = commands.run("export", "--since", "2025-02-09", "--until", "2025-04-01").stdout
    assert len(table.splitlines()) == 2
    starts = [a for call, _ in commands.calls("sacct") for a in call if a.startswith("--starttime")]
    assert len(set(starts)) == 6


@pytest.mark.parametrize(("size", "requested"), [("<4000>", ""), ("<64000>", str(4000 << 20))])
def test_a_nodes_size_is_not_taken_for_a_request(commands, size, requested):
    commands.install("sacct", FINISHED)
    commands.install("sinfo", f"CLUSTER: c\n{size}")
    header, row = commands.run("export", *WINDOW).stdout.splitlines()
    assert row.split(",")[header.split(",").index("requested_bytes")] == requested


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        (
            {"err": "sacct: error: refused", "then": "sys.exit(1)"},
            "status 1: sacct: error: refused",
        ),
        ({"out": FINISHED, "then": "sys.exit(3)"}, "exit status 3"),
        ({"out": FINISHED, "then": "os.abort()"}, "signal"),
        ({"out": FINISHED, "then": "time.sleep(100)"}, "did not finish within 3 s"),
        ({"out": HEADER, "err": "sacct: error: slurmdbd: too wide"}, "slurmdbd: too wide"),
        ({"err": "Slurm accounting storage is disabled"}, "storage is disabled"),
    ],
)
def test_a_failing_sacct(commands, behaviour, cause):
    commands.install("sacct", **behaviour)
    assert cause in commands.refusal("--all-users", *WINDOW)


def test_a_complaint_about_the_sites_configuration_is_no_failure(commands):
    commands.install("sacct", FINISHED, noise="sacct: error: Ignoring obsolete FastSchedule\n")
    assert "ann" in commands.run("--all-users", *WINDOW).stdout


def test_a_missing_program(commands):
    assert "no sacct on the path" in commands.refusal()
    commands.install("sacct", RUNNING)
    assert "cannot run sstat" in commands.refusal("job", "7")


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"err": "sstat: error: rc = Invalid user id"}, "only a job's owner"),
        ({"err": "sstat: error: No steps running for job 8\nsstat: error: Timeout"}, "Timeout"),
        ({"then": "time.sleep(100)"}, "did not finish within 3 s"),
    ],
)
def test_a_failing_sstat(commands, behaviour, cause):
    commands.install("sacct", RUNNING)
    commands.install("sstat", "JobID|MaxRSS", **behaviour)
    assert cause in commands.refusal("job", "7")


def test_a_job_between_steps_is_unmeasured(commands):
    commands.install("sacct", RUNNING)
    commands.install("sstat", "JobID|MaxRSS", "sstat: error: No steps running for job 9")
    done = commands.run("job", "7")
    assert "unmeasured" in done.stdout and "No steps running" in done.stdout + done.stderr


def test_sstat_may_name_a_task_by_its_own_number(commands):
    commands.install("sacct", RUNNING)
    commands.install("sstat", "JobID|NTasks|MaxRSS\n9.batch|1|300M")
    assert "300 MiB" in commands.run("job", "7_1").stdout
    assert "--jobs=9" in commands.calls("sstat")[1][0]

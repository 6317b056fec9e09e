"""Finding a PBS site, and asking its server through stand-ins for qstat and qselect."""

import sys
import time

import pytest

# Answers as PBS Pro does, or with STYLE=torque as Torque does.
QSTAT = """
import os, sys, time
words = sys.argv[1:]
with open(os.environ["CALLS"], "a") as calls:
    print(os.path.basename(sys.argv[0]), *words, file=calls)
style = os.environ.get("STYLE", "pro")
if "-x" in words and style == "torque":
    sys.exit(print("<Data></Data>"))
if "-x" in words and style == "forgetful":
    sys.exit("qstat: PBS is not configured to maintain job history")
jobs = {"1": "ann R", "2": "ann F", "3": "bob R", "4": "ann Q"}
jobs |= {"5[]": "ann B", "5[1]": "ann X", "5[2]": "ann R"}
if style == "torque":
    jobs["2"] = "ann C"
elif "-x" not in words:
    del jobs["2"]
if sys.argv[0].endswith("qselect"):
    sys.exit(print(*(f"{job}.head" for job in jobs if words[-1] in jobs[job]), sep="\\n"))
status = 0
ids = [word.split(".")[0] for word in words if word[0] != "-"]
for unknown in set(ids) - set(jobs):
    finished = unknown == "2"
    why = "Job has finished, use -x or -H" if finished else "Unknown Job Id"
    print(f"qstat: {unknown}.head {why}", file=sys.stderr)
    status = 35 if finished else 153
for job, facts in jobs.items():
    if ids and job not in ids and job.split("[")[0] + "[]" not in ids:
        continue
    user, state = facts.split()
    print(f"Job Id: {job}.head\\n    Job_Owner = {user}@login\\n    job_state = {state}")
    print("    Resource_List.mem = 8gb\\n    resources_used.mem = 1gb")
    print(f"    stime = {time.ctime(time.time() - 99)}\\n    mtime = {time.ctime(time.time() - 9)}")
    print("    Exit_status = 0\\n" if state in "FCX" else "")
sys.exit(status)
"""


class Site:
    def __init__(self, memreport, root):
        self.memreport = memreport
        self.root = root
        (root / "bin").mkdir()
        (root / "pbs.conf").write_text(f'PBS_EXEC={root}\r\n# note\nPBS_HOME="{root}/home"\n')
        self.env = {"PATH": root / "none", "PBS_CONF_FILE": root / "pbs.conf"}
        self.env["CALLS"] = root / "calls"
        self.install("qstat", QSTAT)

    def install(self, name, code):
        (self.root / "bin" / name).write_text(f"#!{sys.executable} -S\n{code}")
        (self.root / "bin" / name).chmod(0o755)

    def write_log(self):
        folder = self.root / "home" / "server_priv" / "accounting"
        folder.mkdir(parents=True)
        now = int(time.time())
        (folder / time.strftime("%Y%m%d")).write_text(
            f"01/01/2025 00:00:00;E;2.head;user=ann start={now - 99} end={now - 9} "
            "Exit_status=0 resources_used.mem=2gb\n"
        )

    def states(self, *args, **env):
        rows = self.memreport.rows(*args, "--format", "csv", env=self.env | env)
        return sorted((row["job_id"], row["state"]) for row in rows)


@pytest.fixture
def site(memreport, tmp_path):
    return Site(memreport, tmp_path)


def test_running_jobs(site):
    assert site.states("--running", "-u", "ann") == [("1", "RUNNING"), ("5[2]", "RUNNING")]
    assert site.states("job", PBS_JOBID="5[2].head.example.org") == [("5[2]", "RUNNING")]


def test_a_stray_sacct_does_not_hide_the_named_server(site):
    site.install("sacct", "raise SystemExit(1)")
    assert site.states("job", "1", PATH=site.root / "bin") == [("1", "RUNNING")]


def test_finished_jobs_come_from_the_history_without_the_logs(site):
    assert site.states("job", "2.head") == [("2", "COMPLETED")]
    assert site.states("job", "5", "5[1]") == [("5[1]", "COMPLETED"), ("5[2]", "RUNNING")]
    report = site.memreport("-u", "ann", env=site.env).stdout
    assert "2 jobs" in report
    assert "still remembers" in " ".join(report.split())


def test_qselect_keeps_the_question_to_one_user(site):
    site.install("qselect", QSTAT)
    assert site.states("export", "-u", "ann") == [("2", "COMPLETED"), ("5[1]", "COMPLETED")]
    assert (site.root / "calls").read_text().splitlines() == [
        "qselect -x -u ann",
        "qstat -x -f -t 1.head 2.head 4.head 5[].head",
    ]


def test_an_empty_answer_may_be_a_hidden_one(site):
    report = site.memreport("-u", "no-such-user", env=site.env).stdout
    assert "may hide other users' jobs" in " ".join(report.split())


def test_a_server_without_history(site):
    assert site.states("job", "1", STYLE="forgetful") == [("1", "RUNNING")]
    done = site.memreport("job", "2", env=site.env | {"STYLE": "forgetful"}, status=1)
    assert "found no job 2" in done.stderr
    assert "keeps no history" in done.stderr


def test_readable_logs_are_found_and_give_each_job_once(site):
    site.write_log()
    rows = site.memreport.rows("job", "1", "2", "--format", "csv", env=site.env)
    assert [(row["job_id"], int(row["peak_bytes"]) >> 30) for row in rows] == [("1", 1), ("2", 2)]


def test_the_logs_answer_while_the_server_is_down(site):
    site.write_log()
    site.install("qstat", "import sys; sys.exit('qstat: cannot connect to server')")
    shown = " ".join(site.memreport("job", "2", env=site.env).stdout.split())
    assert "2 GiB resident" in shown
    assert "Running jobs are not shown" in shown
    for command in (["job", "1"], ["--running"]):
        assert "cannot connect" in site.memreport(*command, env=site.env, status=1).stderr


def test_torque_is_found_by_its_home_and_never_asked_for_xml(site):
    (site.root / "pbs.conf").unlink()
    (site.root / "home").mkdir()
    (site.root / "home" / "server_name").write_text("head\n")
    env = {"PATH": site.root / "bin", "TORQUE_HOME": site.root / "home", "STYLE": "torque"}
    assert site.states("job", "2", **env) == [("2", "COMPLETED")]
    site.write_log()
    assert site.states("export", **env) == [("2", "COMPLETED")]


@pytest.mark.parametrize("command", [["job", "1"], ["--running"]])
@pytest.mark.parametrize(
    ("code", "message"),
    [
        (None, "qstat"),
        ("import sys; sys.exit('qstat: cannot connect to server')", "cannot connect to server"),
        ("import sys; print('No Permission.', file=sys.stderr)", "qstat failed: No Permission."),
        ("print('Connection refused')", 'did not answer as PBS does: "Connection refused"'),
        ("import time; time.sleep(600)", "did not finish within 2 s"),
        ("import os; print('Job Id: 1\\n job_state = R', flush=True); os.abort()", "signal 6"),
    ],
)
def test_a_broken_qstat_gives_a_message(site, command, code, message):
    if code:
        site.install("qstat", code)
    else:
        (site.root / "bin" / "qstat").unlink()
    config = site.root / "site.yaml"
    config.write_text("command_timeout_s: 2\n" if code and "sleep" in code else "")
    done = site.memreport(*command, "-c", config, env=site.env, status=1, cwd=site.root)
    assert message in done.stderr
    assert done.stdout == ""

"""memreport in a real Slurm, as its unprivileged users run it."""

# ruff: noqa: F811
import csv
import io
import re

import pytest
from lab import lab, wait_until  # noqa: F401
from mariadb import server  # noqa: F401

MIB = 1 << 20
JOB_RSS = "ps -u carol -o rss=,comm= | awk '$2 ~ /^(dd|sleep|hold|srun|slurm_script)$/ {print $1}'"
FORGERY = "x|y\n77|77|lab|bob|science|main|normal|COMPLETED\n\n12"


def rows(lab, user, *args, **options):
    text = lab.run(user, "memreport", "export", *args, **options).stdout
    return list(csv.DictReader(io.StringIO(text, newline="")))


def close_to(figure, mib):
    return abs(int(figure) - mib * MIB) <= max(10 * MIB, 0.05 * mib * MIB)


@pytest.fixture(scope="module")
def jobs(lab):
    submitted = {
        "plain": lab.submit("alice", "hold 200 5", "-J", "plain", "--mem=1000"),
        "forged": lab.submit("alice", "hold 30 4", "-J", FORGERY, "--comment=a|b\n3"),
        "array": lab.submit("alice", "hold 40 4", "-J", "tasks", "--array=1-2", "--mem=300"),
        "spread": lab.submit("alice", "srun hold 50 4", "-N2", "-n4", "--mem-per-cpu=200"),
        "killed": lab.submit("alice", "hold 200 60", "-J", "greedy", "--mem=50"),
        "phases": lab.submit("dave", "srun hold 300 4; srun hold 20 5", "--mem=700"),
        "secret": lab.submit("bob", "hold 50 4", "-J", "secret_project", "--mem=500"),
    }
    lab.wait(*submitted.values())
    return submitted


@pytest.fixture(scope="module")
def running(lab, jobs):
    """Holds 400 MiB in two tasks, after a first step of 100 MiB has ended."""
    script = "srun -n1 hold 100 4; srun hold 200 600"
    job = lab.submit("carol", script, "-N1", "-n2", "-w", "n2", "--mem=1500", "-J", "long")

    def sampled():
        done = lab.run("carol", "sstat", "-nP", "--noconvert", "-o", "AveRSS", "-j", f"{job}.1")
        return int(done.stdout.strip() or 0) > 200 * MIB and lab.is_in_step(job, 1)

    wait_until(sampled, "a sample of the second step")
    return job


def test_a_user_gets_their_own_report_without_configuration(lab, jobs):
    report = lab.run("alice", "memreport").stdout
    assert "alice" in report and "plain" in report and "6 jobs" in report
    (plain,) = (row for row in rows(lab, "alice") if row["job_id"] == jobs["plain"])
    assert int(plain["requested_bytes"]) == 1000 * MIB
    assert close_to(plain["peak_bytes"], 200)


def test_private_data_hides_everyone_else(lab, jobs):
    assert {row["user"] for row in rows(lab, "alice")} == {"alice"}
    for args in (["--all-users"], ["--user", "bob"], ["job", jobs["secret"]], ["capacity"]):
        done = lab.run("alice", "memreport", *args, status=None)
        assert "secret_project" not in done.stdout + done.stderr
        assert "bob" in args or "bob" not in done.stdout + done.stderr
    assert [row["job_name"] for row in rows(lab, "bob")] == ["secret_project"]


def test_unreadable_credentials_lead_to_sacct(lab, jobs):
    (lab.home("bob") / "site.yaml").write_text("slurm: {slurmdbd_conf: /etc/slurm/slurmdbd.conf}")
    assert [row["job_name"] for row in rows(lab, "bob", "--config", "site.yaml")] == [
        "secret_project"
    ]


def test_sacct_and_the_database_agree(memreport, lab, jobs):
    def by_id(table):
        # sacct cannot always tell the form of a request, on which these three depend.
        form = ("request_scope", "request_units", "need_bytes")
        return {row["job_id"]: {k: v for k, v in row.items() if k not in form} for row in table}

    from_database = by_id(memreport.rows("export", "--config", lab.database.config()))
    assert by_id(rows(lab, "root")) == from_database
    assert from_database[jobs["forged"]]["job_name"] == FORGERY
    assert from_database[jobs["forged"]]["comment"] == "a|b\n3"
    assert from_database[jobs["killed"]]["peak_quality"] == "killed"


def test_the_form_of_a_request_is_read_from_the_submit_line(lab, jobs):
    scopes = {row["job_id"]: row["request_scope"] for row in rows(lab, "alice")}
    assert (scopes[jobs["plain"]], scopes[jobs["spread"]]) == ("node", "core")


def test_the_users_own_sacct_settings_change_nothing(lab, jobs):
    settings = {"SACCT_FORMAT": "user", "SLURM_TIME_FORMAT": "relative", "TZ": "Asia/Tokyo"}
    assert rows(lab, "alice", env=settings) == rows(lab, "alice")


def test_windows_and_filters(lab, jobs):
    everything = rows(lab, "alice")
    assert rows(lab, "alice", "--days", "100") == everything
    assert rows(lab, "alice", "--cluster", "LAB", "--user", "alice") == everything
    assert rows(lab, "alice", "--user", "nobody,alice") == []


def test_a_window_that_starts_inside_a_job_keeps_its_earlier_steps(lab, jobs):
    (whole,) = (row for row in rows(lab, "dave") if row["job_id"] == jobs["phases"])
    assert int(whole["peak_bytes"]) > 300 * MIB
    assert whole in rows(lab, "dave", "--since", whole["end"])

    fields = "JobID,State,Start,End,ReqMem,NTasks,MaxRSS"
    saved = lab.run("dave", "sacct", "-P", "-o", fields, "-S", whole["end"].rstrip("Z")).stdout
    cut, *_ = rows(lab, "dave", "--input=-", stdin=saved)
    assert (cut["job_id"], cut["peak_quality"]) == (jobs["phases"], "partial")


def test_one_task_of_an_array(lab, jobs):
    for task in rows(lab, "alice"):
        by_number = ("memreport", "job", task["raw_id"], "--format=csv")
        assert task["job_id"] in lab.run("alice", *by_number).stdout
    shown = lab.run("alice", "memreport", "job", f"{jobs['array']}_2").stdout
    assert f"{jobs['array']}_2" in shown and f"{jobs['array']}_1" not in shown


@pytest.mark.parametrize("args", [["job"], ["--running"]])
def test_a_running_job_is_measured(lab, running, args):
    command = ["memreport", *args, *([running] if args == ["job"] else []), "--format", "csv"]
    (row,) = csv.DictReader(io.StringIO(lab.run("carol", *command).stdout))
    assert (row["job_id"], row["state"], row["end"]) == (running, "RUNNING", "")
    # srun and the shells hold about 25 MiB beside the tasks, which sstat counts too.
    truth = sum(map(int, lab.run("carol", "sh", "-c", JOB_RSS).stdout.split())) / 1024
    assert 400 < truth < 450
    assert close_to(row["peak_bytes"], truth)


def test_a_running_job_names_its_node_and_is_not_told_to_shrink(lab, running):
    shown = lab.run("carol", "memreport", "job", running).stdout
    assert re.search(r"\bn2\b", shown)
    assert not re.search(r"(?i)ask for.*--mem", shown)


def test_a_running_job_keeps_the_peak_of_a_step_that_has_ended(lab):
    job = lab.submit("dave", "srun hold 300 4; srun hold 20 600", "--mem=700")
    wait_until(lambda: lab.is_in_step(job, 1), "step 1")
    through_sql = lab.home("dave") / "site.yaml"
    through_sql.write_text(lab.database.config().read_text())
    for user, config in (("dave", "/dev/null"), ("root", "/home/dave/site.yaml")):
        command = ["memreport", "--running", "--user=dave", "--format=csv", f"--config={config}"]
        (row,) = csv.DictReader(io.StringIO(lab.run(user, *command).stdout))
        assert 300 * MIB < int(row["peak_bytes"]) < 340 * MIB
    lab.run("dave", "scancel", job)


def test_a_running_job_has_its_cpu_time_so_far(lab):
    job = lab.submit("bob", "timeout 600 sh -c 'while :; do :; done'", "-J", "busy")

    def cpu_seconds():
        shown = lab.run("bob", "memreport", "job", job, "--format=csv", status=None).stdout
        return any(int(row["cpu_s"] or 0) > 0 for row in csv.DictReader(io.StringIO(shown)))

    assert wait_until(cpu_seconds, "CPU time from sstat")
    lab.run("bob", "scancel", job)


def test_check_names_the_release(lab, jobs):
    release = lab.run("alice", "sacct", "--version").stdout.split()[1]
    assert f"Slurm {release}" in lab.run("alice", "memreport", "check").stdout


def test_the_last_line_of_a_script_reports_on_its_own_job(lab):
    accounted = "until sacct -nX -o State -j $SLURM_JOB_ID | grep -q RUNNING; do sleep 1; done"
    script = f"hold 300 5; {accounted}; memreport job --format csv >own.csv"
    job = lab.submit("dave", script, "--mem=900")
    lab.wait(job)
    (row,) = csv.DictReader((lab.home("dave") / "own.csv").open())
    assert row["job_id"] == job
    assert close_to(row["peak_bytes"], 300)

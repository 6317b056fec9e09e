"""The default command, as a user and an administrator meet it."""

import gzip
import os
import pty
import re
import resource
import subprocess
import time

import pytest

GIB = 1 << 30
HEADER = "job_id,user,job_name,submit,start,end,cores,nodes,requested_bytes,peak_bytes,state\n"


def job(number, name="sim", user="alice", asked=16 * GIB, peak=4 * GIB, end=1739178000):
    return f"{number},{user},{name},{end - 3700},{end - 3600},{end},4,1,{asked},{peak},COMPLETED\n"


@pytest.fixture
def demo(data):
    return ["--config", data / "demo" / "memreport.yaml", "--until", "2026-11-09"]


def on_terminal(memreport, *args, feed=None, **env):
    """What a terminal shows. feed(stdin, terminal) may supply the input."""
    outer, inner = pty.openpty()
    with subprocess.Popen(
        [memreport.path, *args],
        stdin=subprocess.PIPE,
        stdout=inner,
        stderr=inner,
        env=memreport.environment(**{"TERM": "xterm", "NO_COLOR": ""} | env),
    ) as child:
        os.close(inner)
        shown = feed(child.stdin, outer) if feed else b""
        child.stdin.close()
        try:
            while chunk := os.read(outer, 65536):
                shown += chunk
        except OSError:
            pass
    os.close(outer)
    return shown.decode()


def test_the_answer_comes_first_and_fits_the_screen(memreport, demo):
    lines = memreport(*demo, "--user", "alice", "--days", "7").stdout.splitlines()
    assert re.fullmatch(r"alice, 2 Nov to 8 Nov 2026: \d+ jobs, \d+ measured", lines[0])
    assert re.match(r"assemble +3 +8 +4G +over 4G +killed +--mem-per-cpu=6G$", lines[6])
    assert re.match(r"align_# .* 16G .* --mem-per-cpu=\d+M$", lines[7])
    assert lines[8].endswith("keep")
    assert max(map(len, lines)) <= 80


def test_the_site_is_ranked_by_unused_memory_in_every_format(memreport, demo):
    rows = memreport.rows(*demo, "--all-users", "--format", "csv")
    unused = [float(row["unused_gib_hours"]) for row in rows]
    assert len(rows) == 10 and unused == sorted(unused, reverse=True)
    names = [row["user"] for row in rows]
    document = memreport.json(*demo, "--all-users")
    assert [user["user"] for user in document["users"]] == names
    assert document["totals"]["jobs"] == sum(int(row["jobs"]) for row in rows)
    text = memreport(*demo, "--all-users", "--top", "3").stdout
    assert [line.split()[0] for line in text.splitlines()[6:9]] == names[:3]
    assert "and 7 more users" in text


def test_figures_are_weighted_by_run_time_and_unknown_is_not_zero(memreport):
    jobs = HEADER + job(1) + job(2, peak=8 * GIB) + job(3, peak="") + job(4, asked="")
    text = memreport("--input", "-", stdin=jobs).stdout
    assert re.search(r"Memory used .* 38% +12 of 32 GiB-hours", text)
    assert "1 job with no trustworthy peak, 1 job with no memory request" in text
    assert (
        memreport.json("--input", "-", stdin=HEADER + job(3, peak=""))["totals"]["efficiency"]
        is None
    )


def test_by_default_the_caller_gets_their_own_last_week(memreport, tmp_path):
    me = subprocess.check_output(["id", "-un"], text=True).strip()
    now = int(time.time())
    jobs = (
        job(1, user=me, end=now - 60) + job(2, user=me, end=now - 8 * 86400) + job(3, end=now - 60)
    )
    (tmp_path / "jobs.csv").write_text(HEADER + jobs)
    (tmp_path / "site.yaml").write_text("files: jobs.csv\nstate_dir: state\n")
    document = memreport.json(env={"MEMREPORT_CONFIG": tmp_path / "site.yaml", "USER": "alice"})
    assert [(user["user"], user["jobs"]) for user in document["users"]] == [(me, 1)]


def test_an_empty_result_says_why(memreport, demo):
    text = " ".join(memreport(*demo, "--user", "alcie").stdout.split())
    assert "No jobs of alcie" in text and "check the spelling" in text
    done = memreport(*demo[:2], "--user", "alice", "--until", "2020-01-01", "--format", "csv")
    assert len(done.stdout.splitlines()) == 1
    assert "cover 2 Nov to 8 Nov 2026" in done.stderr


def test_colour_is_for_terminals_that_want_it(memreport, demo):
    assert "\033[" in on_terminal(memreport, *demo, "--all-users")
    assert "\033[" not in on_terminal(memreport, *demo, "--all-users", NO_COLOR="1")
    assert "\033[" not in memreport(*demo, "--all-users").stdout


def test_a_long_read_shows_progress_on_a_terminal(memreport):
    def feed_after_progress(stdin, terminal):
        shown = os.read(terminal, 1000)
        stdin.write((HEADER + job(1)).encode())
        return shown

    shown = on_terminal(memreport, "--input", "-", feed=feed_after_progress)
    assert shown.startswith("\rReading: 0 jobs") and "1 job, 1 measured" in shown


def test_names_cannot_drive_the_terminal(memreport):
    jobs = (HEADER + job(1, name='"a\033]0;x\007\nb%n"', user="e\033[2J")).encode() + b"\n"
    for command in (["--input", "-"], ["job", "--input", "-"], ["--all-users", "--input", "-"]):
        text = memreport(*command, stdin=jobs).stdout
        assert "e?[2J" in text and not re.search(r"[\x00-\x09\x0b-\x1f]", text)


def test_figures_are_spelt_alike_in_any_locale(memreport, demo, tmp_path):
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / "tr"], check=True)
    turkish = {"LOCPATH": tmp_path, "LC_ALL": "tr"}
    for command in (["--user", "alice"], ["export", "--by", "user"], ["capacity"]):
        expected = memreport(*demo, *command, env={"LC_ALL": "C"}).stdout
        assert expected.isascii()
        assert memreport(*demo, *command, env=turkish).stdout == expected


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--days", "0"], "--days: expected a whole number"),
        (["--since", "31/01/2026"], "--since: expected a date"),
        (["--since", "2026-02-01", "--until", "2026-01-01"], "must be before"),
        (["--user", "a", "--all-users"], "not both"),
        (["--format", "xml"], "expected text|csv|json|html"),
        (["reprot"], 'unexpected argument "reprot"'),
        (["--usr", "a"], "Unknown option --usr"),
        (["job"], "give a job id"),
        (["job", "1; id"], "is not a job id"),
    ],
)
def test_wrong_usage_exits_2(memreport, args, message):
    done = memreport(*args, status=2)
    assert message in done.stderr and "--help" in done.stderr and not done.stdout


def test_a_full_disk_is_one_message_and_keeps_the_old_file(memreport, demo, tmp_path):
    done = memreport(*demo, "--all-users", "--output", "/dev/full", status=1)
    assert done.stderr == "memreport: cannot write /dev/full: No space left on device\n"

    target = tmp_path / "report.json"
    target.write_text("old")
    memreport(
        *demo, "--all-users", "--format", "json", "--output", target,
        status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )  # fmt: skip
    assert target.read_text() == "old" and list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize("damage", [lambda z: z[:-9], lambda z: z[:-8] + b"\0" * 8])
def test_a_damaged_gzip_gives_no_report(memreport, tmp_path, damage):
    path = tmp_path / "jobs.gz"
    path.write_bytes(damage(gzip.compress((HEADER + "".join(map(job, range(5000)))).encode())))
    done = memreport("--input", path, status=1)
    assert not done.stdout and re.fullmatch(
        r"memreport: .*jobs.gz: the gzip data .*\n", done.stderr
    )


def test_an_unknown_format_names_the_known_ones(memreport):
    assert "sacct" in memreport("--input", "-", stdin="hello\n", status=1).stderr
    assert "UTF-16" in memreport("--input", "-", stdin=HEADER.encode("utf-16"), status=1).stderr

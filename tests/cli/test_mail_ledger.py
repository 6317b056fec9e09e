"""Crashes, refusals, overlapping runs and the stored record."""

import csv
import fcntl
import io
import os
import resource
import shutil
import signal
import sqlite3
import stat
import subprocess

import pytest
from mail_site import Site, night

USERS = ["ann", "bob", "cat"]
KILLED = -signal.SIGKILL


def site_of_three(memreport, folder):
    site = Site(memreport, folder)
    for user in USERS:
        site.add(user, "align", 0)
    return site


@pytest.fixture
def site(memreport, tmp_path):
    return site_of_three(memreport, tmp_path)


def history(site, *args):
    text = site.command("--history", "--format", "csv", *args).stdout
    return [(row["user"], row["fate"]) for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize(
    ("stage", "delivered", "unknown"),
    [
        ("before-ann", ["bob", "cat"], "ann"),
        ("after-ann", USERS, "ann"),
        ("before-cat", ["ann", "bob"], "cat"),
        ("after-cat", USERS, "cat"),
        ("before-admin", USERS, None),
    ],
)
def test_killed_while_sending(site, stage, delivered, unknown):
    hook = site.script(f"{stage}@example.org", 'kill -KILL "$PPID"; exit 1')
    mailed = site.mailed(0, status=KILLED)
    hook.unlink()
    assert mailed + site.mailed(0) + site.mailed(1) == delivered
    first, second = (mail.prose for mail in site.digests)
    assert all(f"{user} <{user}@example.org>" in first for user in USERS)
    named = f"FATE UNKNOWN (these will not be sent again) - {unknown} <"
    assert named in first if unknown else "UNKNOWN" not in first
    assert "UNKNOWN" not in second


def test_killed_while_finding_an_address(site):
    finder = site.script("find", '#!/bin/sh\n[ "$1" != bob ] || kill -KILL "$PPID"\n')
    site.mail["address_command"] = str(finder)
    assert site.mailed(0, status=KILLED) == ["ann"]
    site.mail["address_command"] = None
    assert site.mailed(0) == ["bob", "cat"]


def test_killed_while_reading(site):
    pipe = site.folder / "pipe"
    os.mkfifo(pipe)
    words = [site.memreport.path, "mail", *site.save(), "--input", pipe]
    with subprocess.Popen(words, env=site.memreport.environment()) as run, open(pipe, "wb") as out:
        out.write((site.folder / "jobs.csv").read_bytes())
        out.flush()
        run.kill()
        run.wait()
    assert site.mailed(0) == USERS


def test_killed_at_every_write_to_the_ledger(memreport, tmp_path):
    if (
        not shutil.which("strace")
        or subprocess.run(["strace", "-o", os.devnull, "true"]).returncode
    ):
        pytest.skip("needs strace")
    for count in range(1, 200):
        (tmp_path / str(count)).mkdir()
        site = site_of_three(memreport, tmp_path / str(count))
        trace = ["strace", "-o", os.devnull, f"--inject=fsync,fdatasync:signal=KILL:when={count}"]
        words = [*trace, memreport.path, "mail", *site.save(), "--until", str(night(0))]
        done = subprocess.run(words, env=memreport.environment(ASAN_OPTIONS="detect_leaks=0"))
        if done.returncode == 0:
            break
        mailed = [mail.to for mail in site.collect()] + site.mailed(0)
        assert len(mailed) == len(set(mailed)) >= 2
        for user in set(USERS) - set(mailed):
            assert f"again) - {user} <" in site.digest
    assert 12 < count < 199


def test_a_refusal_stops_nobody_else_and_is_retried(site):
    hook = site.script("before-ann@example.org", "echo 450 mailbox busy >&2; exit 75")
    assert site.mailed(0, status=1) == ["bob", "cat"]
    assert "ann: not sent" in site.done.stderr and "450 mailbox busy" in site.digest
    assert "FAILED" in site.digests[0].subject
    hook.unlink()
    assert site.mailed(1) == ["ann"]
    assert history(site, "--user", "ann") == [("ann", "refused"), ("ann", "sent")]


def test_a_refused_kill_is_retried(site):
    site.kill("dan", "assemble", 0)
    hook = site.script("before-dan@example.org", "exit 75")
    site.run(0, status=1)
    hook.unlink()
    assert site.mailed(9) == ["dan"]


def test_a_missing_sendmail_loses_nothing(site):
    working, site.mail["sendmail"] = site.mail["sendmail"], str(site.folder / "absent")
    site.run(0, status=1)
    assert "the digest was not sent" in site.done.stderr
    site.mail["sendmail"] = working
    assert site.mailed(1) == USERS


def test_a_hanging_sendmail_is_given_up_on(site):
    site.config["command_timeout_s"] = 1
    site.add("dan", "align", 0)
    for user in USERS:
        site.script(f"before-{user}@example.org", "exec sleep 60")
    site.mail["admins"] = None
    assert site.mailed(0, status=1) == []
    assert history(site) == [(user, "unknown") for user in USERS]
    site.config["command_timeout_s"] = 30
    assert site.mailed(1) == ["dan"]


def test_an_undelivered_digest_keeps_its_news(site):
    site.script("after-bob@example.org", 'kill -KILL "$$"')
    hook = site.script("before-admin@example.org", "exit 75")
    assert site.mailed(0, status=1) == USERS
    hook.unlink()
    assert site.mailed(1) == []
    assert "again) - bob <" in site.digest


def test_nobody_is_mailed_from_partial_data(site):
    (site.folder / "more.gz").write_bytes(b"\x1f\x8b\x08\x00 not gzip after all")
    site.config["files"].append("more.gz")
    assert site.mailed(0, status=1) == []
    assert "no user was mailed" in site.digest and "more.gz" in site.digest
    site.config["files"].pop()
    assert site.mailed(1) == USERS


def test_a_bad_record_goes_to_the_digest_and_not_to_cron(site):
    site.add("dan", "align", 0, runs=1, end="yesterday")
    assert site.mailed(0) == USERS
    assert site.done.stderr == "" and "1 record could not be read" in site.digest


def test_nothing_is_sent_that_the_ledger_cannot_record(site):
    site.run(-1)
    site.mail["admins"] = None
    done = site.command(
        "--until",
        night(0),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16384, 16384)),
    )
    assert "ledger.sqlite: " in done.stderr and site.collect() == []
    assert site.mailed(0) == USERS


def test_runs_do_not_overlap(site):
    site.run(-1)
    with open(site.state / "mail/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert site.mailed(0, status=1) == []
        assert "another mail run is under way" in site.done.stderr
    assert site.mailed(0) == USERS


def test_the_ledger_is_private_and_can_be_listed(site):
    site.run(0)
    assert stat.S_IMODE((site.state / "mail").stat().st_mode) == 0o700
    assert stat.S_IMODE((site.state / "mail/ledger.sqlite").stat().st_mode) == 0o600
    assert history(site) == [(user, "sent") for user in USERS]
    assert history(site, "--since", night(1)) == []
    listing = site.command("--history").stdout.splitlines()
    assert listing[1].split()[:7] == ["5", "Jan", "2026", "ann", "ann@example.org", "sent", "align"]


@pytest.mark.parametrize("args", [[], ["--to", "me@example.org"]])
def test_a_damaged_or_newer_ledger_stops_the_run(site, args):
    site.run(-1)
    path = site.state / "mail/ledger.sqlite"
    sqlite3.connect(path).execute("PRAGMA user_version = 2").connection.close()
    assert site.mailed(0, *args, status=1) == []
    assert "format version 2" in site.done.stderr
    path.write_bytes(b"not a database" * 100)
    assert site.mailed(0, *args, status=1) == []
    assert "ledger.sqlite: file is not a database" in site.done.stderr


def test_a_ledger_of_version_1_opens_whole(memreport, tmp_path, data):
    site = Site(memreport, tmp_path)
    (site.state / "mail").mkdir(parents=True)
    book = sqlite3.connect(site.state / "mail/ledger.sqlite")
    book.executescript((data / "mail-ledger-1.sql").read_text())
    book.close()
    site.kill("ann", "assemble", 0)
    site.add("bob", "align", 6, asked=10)
    for user in ["cat", "dan", "eve"]:
        site.add(user, "align", 6)
    assert history(site) == [("ann", "sent"), ("bob", "sent"), ("cat", "sent"), ("dan", "refused")]
    assert site.mailed(7) == ["dan", "bob"]
    assert "Stopped or snoozed (1): eve" in site.digest
    assert "Have heard the advice (1): cat" in site.digest

"""Users stop, snooze and resume their own mail, and nobody else's."""

import os
import pathlib
import pwd
import shutil
import subprocess
import tempfile
import time

import pytest
from mail_site import DAY, FIRST_NIGHT, Site

ME = pwd.getpwuid(os.getuid()).pw_name
TODAY = (time.time() - FIRST_NIGHT) / DAY
FOR_GOOD = 253402300799
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acts as several users")


@pytest.fixture
def site(memreport):
    """In a folder that other users can reach, after a first night."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        folder.chmod(0o755)
        site = Site(memreport, folder)
        site.add("bystander", "qc", TODAY, asked=9)
        site.run(TODAY - 1)
        shutil.copy(memreport.path.with_name("memreport-mail"), folder)
        for path in [site.state, folder / "memreport.yaml", folder / "memreport-mail"]:
            path.chmod(0o755)
        yield site


def as_user(site, user, *words, **environment):
    return subprocess.run(
        words,
        user=user,
        group=pwd.getpwnam(user).pw_gid,
        extra_groups=[],
        umask=0o077,
        cwd=site.folder,
        env=site.memreport.environment(**environment),
        capture_output=True,
        text=True,
    )


def choose(site, user, *options, **environment):
    return as_user(site, user, "./memreport-mail", "-c", "memreport.yaml", *options, **environment)


def due_users(site, day, users):
    for user in users:
        site.kill(user, "assemble", day)
    return site.mailed(day)


def choice(user, quiet_until):
    return f"memreport mail choice 1\n{user}\n{2**62}\n{quiet_until}\n"


def test_a_stop_holds_until_resumed(site):
    assert f"Mail to {ME} is off;" in site.command("--stop").stdout
    for day in range(0, 31, 5):
        assert due_users(site, TODAY + day, [ME]) == []
    assert f"Stopped or snoozed (1): {ME}" in site.digest
    site.command("--resume")
    assert site.mailed(TODAY + 31) == [ME]


def test_the_nightly_account_can_choose_before_the_first_run(site):
    (site.state / "optout").rmdir()
    site.command("--stop")
    assert due_users(site, TODAY, [ME]) == []


def test_a_snooze_ends_by_itself(site):
    site.command("--snooze", "10")
    assert due_users(site, TODAY + 9, [ME]) == []
    assert site.rehearse(TODAY + 9)[0][ME].startswith("skip: snoozed until")
    assert site.mailed(TODAY + 11) == [ME]


def test_a_choice_outlasts_the_folder(site):
    site.command("--stop")
    site.run(TODAY)
    shutil.rmtree(site.state / "optout")
    assert due_users(site, TODAY + 1, [ME]) == []


@pytest.mark.parametrize(
    "args", [["--stop", "--user", "ann"], ["--resume", "-a"], ["--snooze", "0"], ["--snooze", "x"]]
)
def test_wrong_usage_records_nothing(site, args):
    site.command(*args, status=2)
    assert list((site.state / "optout").iterdir()) == []


def test_a_choice_that_nobody_would_read_fails(site):
    site.mail["opt_out_dir"] = "absent"
    assert "please write to HPC Support" in site.command("--stop", status=1).stderr


def test_junk_in_the_folder_stops_nothing(site):
    folder = site.state / "optout"
    os.mkfifo(folder / "pipe")
    (folder / "folder").mkdir()
    (folder / "empty").touch(0o444)
    (site.folder / "elsewhere").write_text(choice(ME, FOR_GOOD))
    (site.folder / "elsewhere").chmod(0o444)
    (folder / "link").symlink_to(site.folder / "elsewhere")
    (folder / "writable").write_text(choice(ME, FOR_GOOD))
    (folder / "writable").chmod(0o666)
    assert due_users(site, TODAY, [ME]) == [ME]
    assert "Ignored 5 files" in site.digest


def test_a_folder_without_the_sticky_bit_is_refused(site):
    (site.state / "optout").chmod(0o777)
    site.kill(ME, "assemble", TODAY)
    assert site.mailed(TODAY, status=1) == []
    assert "mode 1733" in site.done.stderr


@needs_root
def test_an_unprivileged_user_stops_only_their_own_mail(site):
    assert choose(site, "nobody", "--stop", USER="daemon", LOGNAME="daemon").returncode == 0
    assert due_users(site, TODAY, ["nobody", "daemon"]) == ["daemon"]
    assert "Permission denied" in choose(site, "nobody", "--history").stderr
    assert as_user(site, "daemon", "ls", "state/optout").returncode != 0


@needs_root
def test_files_made_by_someone_else_neither_stop_block_nor_resume(site):
    script = 'printf %s "$1" >"state/optout/$2" && chmod 444 "state/optout/$2"'
    for user, quiet_until in [("bin", FOR_GOOD), ("nobody", 0)]:
        for name in [user, str(pwd.getpwnam(user).pw_uid)]:
            done = as_user(
                site, "daemon", "sh", "-c", script, "sh", choice(user, quiet_until), name
            )
            assert done.returncode == 0
    before = set((site.state / "optout").iterdir())
    assert choose(site, "nobody", "--stop").returncode == 0
    (genuine,) = set((site.state / "optout").iterdir()) - before
    assert as_user(site, "daemon", "rm", "-f", genuine).returncode != 0
    assert due_users(site, TODAY, ["bin", "nobody"]) == ["bin"]

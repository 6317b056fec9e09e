"""The archive under crashes, full disks, damage and other users."""

import fcntl
import itertools
import os
import pathlib
import resource
import shutil
import signal
import stat
import subprocess
import tempfile

import pytest
from archive_site import ALL_TIME, Site
from job_files import DAY, NEW_YEAR, job, random_jobs

NOBODY = 65534


@pytest.fixture
def site(memreport, tmp_path):
    return Site(memreport, tmp_path)


class Interruption:
    """An archive that alone holds some jobs, and a night's run that has three days to change."""

    def __init__(self, site):
        self.site = site
        jobs = [each | {"end": NEW_YEAR + i % 3 * DAY} for i, each in enumerate(random_jobs(300))]
        site.hold(jobs)
        self.expected = site.live_rows()
        site.hold(
            [each | {"peak_bytes": ""} if i > 90 else each for i, each in enumerate(jobs)][:150]
        )
        site.archive()
        site.hold(jobs[60:])
        self.saved = shutil.copytree(site.path, site.folder / "saved")

    def check_and_reset(self):
        site = self.site
        assert len(site.archived_rows()) >= 150
        assert site.rows() == self.expected
        site.archive()
        assert site.archived_rows() == self.expected
        assert not list(site.path.rglob(".memreport-*"))
        shutil.rmtree(site.path)
        shutil.copytree(self.saved, site.path)


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("write", "signal=KILL"),
        ("fsync", "signal=KILL"),
        ("rename,renameat,renameat2", "signal=KILL"),
        ("write", "error=ENOSPC"),
        ("fsync", "error=ENOSPC"),
    ],
)
def test_a_fault_at_any_system_call_loses_and_doubles_nothing(site, memreport, call, fault):
    strace = ["strace", "-f", "-o", site.folder / "trace"]
    if not shutil.which("strace") or subprocess.run([*strace, "true"], check=False).returncode:
        pytest.skip("needs strace, and leave to trace")
    night = Interruption(site)
    calls = ",".join(f"?{name}" for name in call.split(","))
    for nth in itertools.count(1):
        done = subprocess.run(
            [*strace, "-e", f"trace={calls}", "-e", f"inject={calls}:{fault}:when={nth}"]
            + [memreport.path, "archive", "--quiet", "--config", site.config],
            # The leak checker cannot work under a tracer.
            env=memreport.environment(ASAN_OPTIONS="exitcode=99:detect_leaks=0"),
            capture_output=True,
            check=False,
        )
        if done.returncode == 0:
            assert site.archived_rows() == night.expected
            if "INJECTED" not in (site.folder / "trace").read_text():
                break
        elif done.returncode != -signal.SIGKILL:
            assert (done.returncode, done.stderr.count(b"No space left")) == (1, 1)
        night.check_and_reset()
    assert nth > 6


@pytest.mark.parametrize("room", [0, 10, 2000])
def test_a_full_disk_loses_and_doubles_nothing(site, room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    night = Interruption(site)
    assert "cannot write" in site.archive(status=1, preexec_fn=fill_disk).stderr
    assert not list(site.path.rglob(".memreport-*"))
    night.check_and_reset()


def test_one_writer_at_a_time_and_readers_never_wait(site):
    site.hold([job(1)])
    site.archive()
    with (site.path / ".lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another memreport is writing" in site.archive(status=1).stderr
        assert len(site.rows()) == 1


def test_a_report_is_whole_while_the_archive_grows(site, memreport):
    jobs = random_jobs(4000, days=2)
    site.hold(jobs[:2000])
    site.archive()
    site.hold(jobs[1000:])
    command = [memreport.path, "export", "--config", site.config, *ALL_TIME]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=memreport.environment()) as export:
        export.stdout.readline()  # the full pipe now holds it in the middle of the live source
        site.archive()
        ids = [int(line.split(b",")[1]) for line in export.stdout]
    assert sorted(ids) == list(range(4000))


def overwrite_middle(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("damage", [overwrite_middle, cut_short, os.unlink])
def test_the_cache_is_disposable(site, damage):
    site.hold(random_jobs(100, days=3))
    site.archive()
    whole = site.rows()
    digests = {path: path.read_bytes() for path in site.path.glob(".cache/*.digest")}
    assert len(digests) == len(site.days())
    for path in digests:
        damage(path)
    assert site.rows() == whole
    assert "0 new and 0 updated" in site.archive().stdout
    assert {path: path.read_bytes() for path in digests} == digests


def test_a_report_opens_only_the_days_that_it_needs(site):
    jobs = [job(day, end=NEW_YEAR + day * DAY, user=f"user{day}") for day in (1, 2, 3)]
    site.hold(jobs)
    site.archive()
    for day in site.days():
        overwrite_middle(day)
    assert len(site.rows()) == 3
    site.hold(jobs[1:])
    assert len(site.rows("--since", "2025-01-03")) == 2
    assert len(site.rows(*ALL_TIME, "--user", "user2")) == 1
    assert "2025-01-02.csv.gz: the gzip data is" in site.export(status=1).stderr


def test_a_damaged_day_is_left_alone_and_stops_no_other(site):
    site.hold([job(1)])
    site.archive()
    (damaged,) = site.days()
    cut_short(damaged)
    remains = damaged.read_bytes()
    site.hold([job(2), job(3, end=NEW_YEAR + DAY)])
    assert f"{damaged}: the gzip data is cut short" in site.archive(status=1).stderr
    assert damaged.read_bytes() == remains
    damaged.unlink()
    assert [row["job_id"] for row in site.archived_rows()] == ["3"]


def test_a_day_under_the_wrong_name_is_not_counted_twice(site):
    site.hold([job(1)])
    site.archive()
    shutil.copy(site.days()[0], site.path / "2025-01-01.old.csv.gz")
    assert len(site.rows()) == 1
    shutil.copy(site.days()[0], site.path / "2025-01-05.csv.gz")
    assert "job 1 did not end on that day" in site.export(status=1).stderr


def test_a_later_format_is_refused(site):
    site.archive()
    (site.path / "FORMAT").write_text("memreport archive 2\n")
    site.hold([job(1)])
    for done in [site.archive(status=1), site.export(status=1)]:
        assert "needs a newer memreport" in done.stderr
    assert site.days() == []


def test_it_is_private_unless_its_folder_is_shared(site):
    def modes():
        return [stat.S_IMODE(path.stat().st_mode) for path in [site.path, *site.days()]]

    site.hold([job(1)])
    site.archive(umask=0)
    assert modes() == [0o700, 0o600]
    site.path.chmod(0o755)
    site.hold([job(2, end=NEW_YEAR + DAY)])
    site.archive(umask=0)
    assert modes() == [0o755, 0o600, 0o640]


def test_a_user_who_cannot_read_it_gets_the_live_source(memreport):
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        folder.chmod(0o755)
        public = Site(memreport, folder)
        public.hold([job(1)])
        public.archive()
        public.hold([job(2)])
        as_other = {"user": NOBODY} if os.getuid() == 0 else {}
        program = shutil.copy(memreport.path, folder)
        public.path.chmod(0)
        done = public.export(*ALL_TIME, "--columns", "job_id", executable=program, **as_other)
        public.path.chmod(0o700)
        assert (done.stdout, done.stderr) == ("job_id\n2\n", "")


@pytest.mark.skipif(os.getuid() != 0, reason="needs root")
def test_root_leaves_nothing_that_the_service_account_cannot_use(site):
    site.path.parent.mkdir()
    os.chown(site.path.parent, NOBODY, NOBODY)
    assert "run this as that user" in site.archive(status=1).stderr
    assert not site.path.exists()
    site.export("--pseudonymise")
    assert (site.path.parent / "pseudonym.key").stat().st_uid == NOBODY

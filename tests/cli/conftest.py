"""Fixtures for tests that drive the built command."""

import csv
import io
import json
import os
import pathlib
import signal
import subprocess

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("MEMREPORT_BUILD", ROOT / "build")).resolve()


# A shell starts background jobs with some of these ignored, which children would inherit.
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTSTP, signal.SIGTTIN):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, signal.SIG_DFL)


class Memreport:
    """Runs the program in UTC and with no site configuration, and checks its exit status."""

    path = BUILD / "memreport"

    def environment(self, **changes):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SGE_", "SLURM_", "PBS_", "LC_"))
        }
        fixed = {"TZ": "UTC", "LANG": "C.UTF-8", "MEMREPORT_CONFIG": os.devnull}
        # Without this, an installed sacct would ask DNS for a controller.
        fixed |= {"SLURM_CONF": os.devnull}
        # A sanitizer's finding must not pass for the program's own exit status 1.
        fixed |= {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
        return inherited | fixed | {name: str(value) for name, value in changes.items()}

    def __call__(self, *args, status=0, env=None, stdin=b"", timeout=120, **options):
        """Returns the finished process, with its output as text. status=None accepts any."""
        done = subprocess.run(
            [self.path, *(arg if isinstance(arg, bytes) else str(arg) for arg in args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env=self.environment(**(env or {})),
            capture_output=True,
            timeout=timeout,
            **options,
        )
        done.stdout = done.stdout.decode(errors="surrogateescape")
        done.stderr = done.stderr.decode(errors="surrogateescape")
        assert status is None or done.returncode == status, done.stderr
        return done

    def rows(self, *args, **options):
        """The CSV that a command prints, as dictionaries."""
        return list(csv.DictReader(io.StringIO(self(*args, **options).stdout, newline="")))

    def json(self, *args, **options):
        return json.loads(self(*args, "--format", "json", **options).stdout)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def memreport():
    return Memreport()


@pytest.fixture(scope="session")
def data():
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def shared():
    """Other people's files, which cannot be shipped. Tests that need them skip without them."""
    folder = pathlib.Path(os.environ.get("MEMREPORT_SHARED", ROOT.parent / "shared"))
    if not (folder / "traces").is_dir():
        pytest.skip("set MEMREPORT_SHARED to the folder of third-party samples")
    return folder

"""A real Grid Engine, from Debian's packages, in a throw-away cell on this host."""

import contextlib
import os
import pathlib
import re
import socket
import subprocess
import sys
import time

import pytest
from sge_records import GIB, MIB

SHARE = pathlib.Path("/usr/share/gridengine")
LIB = pathlib.Path("/usr/lib/gridengine")
HOLD = "import time; held = b'x' * (200 << 20); time.sleep({seconds})"

pytestmark = pytest.mark.skipif(
    os.geteuid() != 0 or not (LIB / "sge_qmaster").exists() or not (LIB / "sge_execd").exists(),
    reason="needs root, gridengine-master and gridengine-exec",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def with_settings(text, **settings):
    for name, value in settings.items():
        text = re.sub(rf"(?m)^{name} .*$", f"{name} {value}", text)
    return text


def wait_for(attempt):
    deadline = time.monotonic() + 90
    while not (result := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


class Cell:
    def __init__(self, root):
        self.root = root
        ports = {"SGE_QMASTER_PORT": free_port(), "SGE_EXECD_PORT": free_port()}
        self.env = {"SGE_ROOT": str(root), "SGE_CELL": "default", "TZ": "UTC"} | ports

    def run(self, *command, check=True):
        env = {"PATH": os.environ["PATH"]} | self.env
        return subprocess.run(
            command, env=env, cwd=self.root, capture_output=True, text=True, check=check
        ).stdout

    def configure(self, option, text):
        (self.root / "object").write_text(text)
        self.run("qconf", option, "object")

    def install(self):
        root, common = self.root, self.root / "default" / "common"
        for folder in (common, root / "db", root / "qmaster" / "job_scripts", root / "execd"):
            folder.mkdir(parents=True)
        for name in ("bin", "lib", "util", "utilbin"):
            (root / name).symlink_to(f"/var/lib/gridengine/{name}")
        (common / "act_qmaster").write_text("localhost\n")
        (common / "host_aliases").write_text(f"localhost {socket.gethostname()}\n")
        places = {"spooling_params": root / "db", "qmaster_spool_dir": root / "qmaster"}
        bootstrap = (SHARE / "default-bootstrap").read_text()
        (common / "bootstrap").write_text(with_settings(bootstrap, admin_user="none", **places))
        # Jobs are told apart by a group id, which no other cell on this host may hand out.
        groups = 1_000_000 + 10 * int(self.env["SGE_EXECD_PORT"])
        (root / "global").write_text(
            with_settings(
                (SHARE / "default-configuration").read_text(),
                execd_spool_dir=root / "execd",
                gid_range=f"{groups}-{groups + 9}",
                min_uid=0,
                min_gid=0,
                mailer="/bin/true",
                load_report_time="00:00:02",
                reporting_params="accounting=true reporting=false flush_time=1 joblog=false",
            )
        )
        self.run(LIB / "spoolinit", "berkeleydb", "libspoolb", root / "db", "init")
        self.run(LIB / "spooldefaults", "configuration", root / "global")
        self.run(LIB / "spooldefaults", "complexes", SHARE / "util/resources/centry")
        self.run(LIB / "spooldefaults", "usersets", SHARE / "util/resources/usersets")
        self.run(LIB / "spooldefaults", "managers", "root")

    @contextlib.contextmanager
    def daemon(self, name):
        env = {"PATH": os.defpath, "SGE_ND": "1"} | self.env
        with subprocess.Popen([LIB / name], env=env, stdout=subprocess.DEVNULL) as process:
            try:
                yield
            finally:
                process.kill()

    def submit(self, seconds, *options):
        (self.root / "job.py").write_text(HOLD.format(seconds=seconds))
        common = ["-terse", "-S", sys.executable, "-o", os.devnull, "-j", "y", "-wd", self.root]
        return self.run("qsub", *common, *options, "job.py").strip().partition(".")[0]


@pytest.fixture(scope="module")
def cell(tmp_path_factory):
    cell = Cell(tmp_path_factory.mktemp("cell"))
    cell.install()
    with cell.daemon("sge_qmaster"):
        wait_for(lambda: cell.run("qconf", "-sh", check=False))
        cell.run("qconf", "-as", "localhost")
        cell.configure("-Mc", cell.run("qconf", "-sc") + "ram ram MEMORY <= YES JOB 1G 0\n")
        cell.configure("-Msconf", with_settings(cell.run("qconf", "-ssconf"), schedule_interval=1))
        queue = {"qname": "all.q", "hostlist": "localhost", "slots": 4, "pe_list": "NONE"}
        queue |= {"load_thresholds": "NONE", "complex_values": "ram=16G"}
        cell.configure("-Aq", with_settings(cell.run("qconf", "-sq"), **queue))
        with cell.daemon("sge_execd"):
            yield cell
            cell.run("qdel", "-u", "root", check=False)
            wait_for(lambda: not cell.run("qstat"))


def test_running_waiting_and_finished_jobs(memreport, cell):
    finished = cell.submit(3, "-l", "ram=2G")
    running = cell.submit(120, "-t", "3-4")
    waiting = cell.submit(1, "-h")

    def rows(*args):
        return memreport.rows(*args, "--format", "csv", env=cell.env, status=None)

    def grown():
        tasks = rows("job", running)
        return (
            tasks
            if [int(task["peak_bytes"] or 0) > 200 * MIB for task in tasks] == [True] * 2
            else None
        )

    for task, number in zip(wait_for(grown), "34", strict=True):
        assert (task["job_id"], task["state"]) == (f"{running}.{number}", "RUNNING")
        assert (task["partition"], int(task["requested_bytes"])) == ("all.q", GIB)
        assert int(task["peak_bytes"]) < 230 * MIB and task["start"]

    (job,) = wait_for(lambda: rows("export"))
    assert (job["job_id"], job["state"], job["peak_kind"]) == (finished, "COMPLETED", "resident")
    assert 200 * MIB < int(job["peak_bytes"]) < 230 * MIB
    assert int(job["requested_bytes"]) == 2 * GIB
    assert {f"{running}.3", f"{running}.4"} <= {task["job_id"] for task in rows("--running")}
    assert "waiting to start" in memreport("job", waiting, env=cell.env, status=1).stderr

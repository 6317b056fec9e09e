"""Finding the cell, and asking qconf and qstat: scripts that misbehave, and saved text."""

import os
import time

import pytest
from sge_records import GIB, header, record

COMPLEXES = "h_vmem h_vmem MEMORY <= YES JOB 2G 0"

UNIVA_TEXT = """\
==============================================================
job_number:                 500
submission_time:            02/10/2025 08:00:00.250
owner:                      ann
hard_resource_list:         h_rt=999999,m_mem_free=2G
job_name:                   sweep
parallel environment:       smp range: 2-8
job-array tasks:            1-20:1
start_time           12:    02/10/2025 09:00:00.000
job_state            12:    s
exec_host_list       12:    node7:4
usage                12:    wallclock=1:02:00:00, cpu=3:00:00:00, mem=9.5 GBs, io=0.1 GB, \
vmem=8.000G, maxvmem=9.000G, rss=1.000G, maxrss=3.000G
usage                13:    wallclock=00:00:01, cpu=00:00:00, mem=0.00000 GBs, vmem=N/A, maxvmem=N/A
"""

LISTING = """<?xml version='1.0'?><job_info><queue_info><job_list state="running">
<JB_job_number>9999988</JB_job_number><JB_name>a&amp;b</JB_name><state>r</state>
<JAT_start_time>2025-02-10T09:00:00</JAT_start_time><queue_name>long.q@node9</queue_name>
<slots>4</slots></job_list></queue_info></job_info>"""

FAULTS = [
    (None, "not installed"),
    ("echo 'error: unable to contact qmaster' >&2; exit 1", "unable to contact qmaster"),
    ("exec sleep 600", "did not finish within 1 s"),
    ("echo 'error: denied' >&2", "error: denied"),
]


@pytest.fixture
def cell(memreport, tmp_path):
    """Runs memreport in a cell whose commands are the given shell scripts."""
    common = tmp_path / "root" / "east" / "common"
    common.mkdir(parents=True)
    (common / "cluster_name").write_text("hpc-east\n")
    now = int(time.time())
    job = {"start_time": now - 900, "end_time": now - 600, "slots": 4, "category": "-l h_vmem=3G"}
    names = ["accounting", "accounting.0", "accounting-20250101", "accounting.bak"]
    for number, name in enumerate(names, start=1):
        (common / name).write_text(header() + record(job_number=number, **job))
    (tmp_path / "config").write_text("command_timeout_s: 1\n")
    (tmp_path / "bin").mkdir()

    def run(*args, status=0, **scripts):
        for name, script in scripts.items():
            if script:
                path = tmp_path / "bin" / name
                path.write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
                path.chmod(0o755)
        env = {"SGE_ROOT": tmp_path / "root", "SGE_CELL": "east", "PATH": tmp_path / "bin"}
        env["XDG_CACHE_HOME"] = tmp_path / "cache"
        done = memreport(*args, "--config", tmp_path / "config", env=env, status=status)
        done.words = " ".join((done.stdout + done.stderr).split())
        return done

    return run


def test_the_cell_is_found_and_qconf_gives_its_rules(cell):
    done = cell("export", qconf=f"echo '{COMPLEXES}'")
    rows = [line.split(",") for line in done.stdout.splitlines()[1:]]
    assert sorted(row[1] for row in rows) == ["1", "2", "3"]
    assert {(row[0], row[14]) for row in rows} == {("hpc-east", str(3 * GIB))}
    assert done.stderr == ""


def test_qconf_is_asked_again_only_when_its_answer_is_old(cell, tmp_path):
    calls = tmp_path / "calls"
    first = cell("export", qconf=f"echo >>'{calls}'; echo '{COMPLEXES}'")
    assert (cell("export").stdout, calls.read_text()) == (first.stdout, "\n")
    os.utime(tmp_path / "cache" / "memreport" / "qconf-sc", (0, time.time() - 3600))
    assert (cell("export").stdout, calls.read_text()) == (first.stdout, "\n\n")


def test_other_files_are_not_given_this_cells_rules(cell, data):
    done = cell(
        "export",
        "--input",
        data / "cases/sge-per-job-request/accounting",
        qconf=f"echo '{COMPLEXES}'",
    )
    assert "h_vmem is assumed" in done.stderr and "hpc-east" not in done.stdout


@pytest.mark.parametrize(("script", "cause"), FAULTS)
def test_a_report_says_why_qconf_gave_no_rules(cell, script, cause):
    words = cell("--user", "ann", qconf=script).words
    assert cause in words and "h_vmem is assumed to count for each slot" in words


@pytest.mark.parametrize(("script", "cause"), FAULTS)
def test_a_faulty_qstat(cell, script, cause):
    done = cell("--running", qstat=script, status=1)
    assert done.stdout == "" and done.stderr.count("\n") == 1
    assert "qstat" in done.stderr and cause in done.stderr
    if script:
        assert cause in cell("job", 1).words
        assert cause in cell("job", 77, status=1).words


def test_running_jobs_join_the_list_and_the_description(cell, data):
    saved = data / "sge-8.1.9" / "qstat-j.txt"
    qstat = f"[ $1 = -j ] && exec cat '{saved}'\ncat <<'END'\n{LISTING}\nEND"
    done = cell("--running", "--user", "erin", "--format", "csv", qstat=qstat)
    (row,) = (line.split(",") for line in done.stdout.splitlines()[1:])
    assert (row[1], row[4], row[7], row[9]) == (
        "9999988",
        "long.q",
        "RUNNING",
        "2025-02-10T09:00:00Z",
    )
    assert "runs on node9" in cell("job", 9999988).words


def test_a_job_that_qstat_does_not_know_is_no_fault(cell):
    done = cell("job", 1, qstat="echo 'Following jobs do not exist: 1' >&2; exit 1")
    assert "COMPLETED" in done.words and "qstat" not in done.words


def test_saved_text_of_son_of_grid_engine(memreport, data):
    (job,) = memreport.rows("job", "--format", "csv", "--input", data / "sge-8.1.9" / "qstat-j.txt")
    assert (job["job_id"], job["state"], job["peak_kind"]) == ("9999988", "RUNNING", "resident")
    assert int(job["requested_bytes"]) == 4 * 1153433600
    assert int(job["peak_bytes"]) == pytest.approx(883531776, rel=1e-5)


def test_saved_text_of_univa(memreport):
    first, second = memreport.rows("job", "--format", "csv", "--input", "-", stdin=UNIVA_TEXT)
    assert (first["job_id"], first["state"], first["elapsed_s"]) == ("500.12", "SUSPENDED", "93600")
    assert (int(first["requested_bytes"]), int(first["peak_bytes"])) == (8 * GIB, 3 * GIB)
    assert (second["cores"], second["requested_bytes"], second["peak_bytes"]) == ("", "", "")

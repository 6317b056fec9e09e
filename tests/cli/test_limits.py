"""Input past a stated limit is refused, under a cap on memory and CPU time; and the system's own
limits stop no report."""

import gzip
import os
import pty
import resource

import pytest
from capacity_jobs import as_csv, job

SACCT = "JobID|JobName|User|State|Start|End|AllocCPUS|ReqMem|MaxRSS\n"
RUN = "|COMPLETED|2025-02-10T08:00:00|2025-02-10T09:00:00|1|"


@pytest.fixture
def sanitized(memreport):
    """A sanitizer reserves terabytes of address space, and is several times slower."""
    return b"san_" in memreport.path.read_bytes()


@pytest.fixture
def capped(memreport, sanitized):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (100 if sanitized else 10,) * 2)
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_DATA, (512 << 20,) * 2)

    return lambda *args, **options: memreport(*args, preexec_fn=cap, **options)


@pytest.mark.parametrize(
    "start",
    [
        SACCT,
        "job_id,user,start,end,peak_bytes\n",
        'job_id,user,start,end,peak_bytes\n1,"',
        "# Version: 8.1.9\n",
        "02/10/2025 09:00:00;Q;1.head;queue=a\n",
        "Job Id: 1.head\n    Job_Name = a\n",
    ],
)
def test_a_line_of_a_gigabyte(capped, tmp_path, start):
    bomb = tmp_path / "bomb.gz"
    bomb.write_bytes(gzip.compress(start.encode()) + gzip.compress(b"x" * (1 << 20)) * 1024)
    done = capped("export", "--input", bomb, status=1)
    assert "1 MiB" in done.stderr and "bomb.gz:" in done.stderr


def test_an_endless_configuration(capped):
    assert "larger than the limit" in capped("--config", "/dev/zero", status=1).stderr


def test_deep_yaml(capped, tmp_path):
    (tmp_path / "deep.yaml").write_text("files: " + "[" * 500_000)
    assert "16 levels" in capped("--config", tmp_path / "deep.yaml", status=1).stderr


def test_deep_json(capped):
    record = '{"job_number":1,"qname":"q","owner":"a","usage":' + "[" * 500_000 + "\n"
    done = capped("export", "--input", "-", stdin=record, status=None)
    assert "standard input:1" in done.stderr and "deep" in done.stderr


def test_a_template_that_includes_itself(capped, data, tmp_path):
    (tmp_path / "report.html").write_text("{{>report}}{{>report}}")
    (tmp_path / "site.yaml").write_text("template_dir: .\n")
    source = ["--input", data / "demo" / "week.psv.gz"]
    done = capped("--config", tmp_path / "site.yaml", *source, "--format", "html", status=1)
    assert "report.html:1" in done.stderr and "32" in done.stderr


def test_too_many_steps(capped):
    steps = "".join(f"1.{number}|s|{RUN}|1M\n" for number in range(1_000_001))
    done = capped("export", "--input", "-", stdin=f"{SACCT}1|a|u{RUN}1G|\n{steps}", status=None)
    assert "1,000,000 steps" in done.stderr and len(done.stdout.splitlines()) <= 1


def test_a_login_node_that_allows_no_thread(memreport, sanitized, tmp_path):
    if sanitized:
        pytest.skip("a sanitizer needs threads and address space of its own")
    header, row = as_csv([job()]).splitlines(keepends=True)
    path = tmp_path / "jobs.csv"
    path.write_text(header + "".join(f"{number}{row}" for number in range(400_000)))
    outer, inner = pty.openpty()

    # RLIMIT_NPROC does not bind root, but no thread's stack can be this large.
    def forbid_threads():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30,) * 2)
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20,) * 2)
        os.dup2(inner, 2)

    command = ["capacity", "--input", path, "--table", "load"]
    assert memreport(*command, preexec_fn=forbid_threads).stdout == memreport(*command).stdout
    os.close(inner)
    os.close(outer)

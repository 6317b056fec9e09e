"""PBS and Torque accounting logs, and saved qstat -f text."""

import datetime
import gzip
import re

import pytest

GIB = 2**30
START = 1_750_000_000
PRO = "Resource_List.select=1:ncpus=4:mem=16gb Resource_List.ncpus=4 Resource_List.mem=16gb"
TORQUE = "owner=ann@login Resource_List.nodes=1:ppn=4"


def record(asked=PRO, *, job="7.head.example.org", kind="E", status=0, end=START + 3600, **changes):
    pairs = {"user": "ann", "jobname": "sim", "mem": "2gb", "vmem": "40gb"} | changes
    return (
        f"06/15/2025 16:06:40;{kind};{job};user={pairs['user']} jobname={pairs['jobname']} "
        f"queue=work ctime={end - 3700} start={end - 3600} {asked} end={end} Exit_status={status} "
        f"resources_used.cput=02:00:00 resources_used.mem={pairs['mem']} "
        f"resources_used.vmem={pairs['vmem']} resources_used.walltime=01:00:00\n"
    )


def jobs(memreport, text, *options):
    return memreport.rows("export", "--input", "-", *options, stdin=text)


def advise(memreport, asked, **changes):
    text = "".join(record(asked, job=f"{i}.h", end=START + i * 4000, **changes) for i in range(9))
    (workload,) = jobs(memreport, text, "--by", "workload")
    return workload


def test_a_record_gives_its_figures(memreport):
    (job,) = jobs(memreport, record(PRO + ' account="a b" exec_host=n1/0*2+n2/0*2'))
    expected = {
        "cluster": "head",
        "job_id": "7",
        "user": "ann",
        "account": "a b",
        "partition": "work",
        "state": "COMPLETED",
        "end": "2025-06-15T16:06:40Z",
        "elapsed_s": "3600",
        "cores": "4",
        "nodes": "2",
        "requested_bytes": str(16 * GIB),
        "peak_bytes": str(2 * GIB),
        "peak_kind": "resident",
        "virtual_bytes": str(40 * GIB),
    }
    assert {key: job[key] for key in expected} == expected


def test_only_ended_jobs_have_rows(memreport):
    text = "06/15/2025 00:00:00;L;license;floating license hour:0 day:0\n"
    text += "".join(record(kind=kind) for kind in "QSReuE")
    text += record(job="8[].head") + record(job="8[1].head") + record(job="8[2].head")
    text += f"06/15/2025 16:06:40;E;9.head;user=ann start=0 end={START} Exit_status=-1\n"
    assert [job["job_id"] for job in jobs(memreport, text)] == ["7", "8[1]", "8[2]"]


@pytest.mark.parametrize(
    ("asked", "gib", "kind"),
    [
        ("Resource_List.select=2:ncpus=8:mem=16gb+1:mem=1gb", 33, "resident"),
        (TORQUE + " Resource_List.pmem=2gb Resource_List.vmem=99gb", 8, "resident"),
        (TORQUE + " Resource_List.vmem=50gb", 50, "virtual"),
        (TORQUE + " Resource_List.pvmem=20gb", 80, "virtual"),
        ("Resource_Request_2.0=-L tasks=2:memory=4GB -L tasks=1:memory=1GB", 9, "resident"),
    ],
)
def test_the_peak_is_of_the_kind_requested(memreport, asked, gib, kind):
    (job,) = jobs(memreport, record(asked))
    assert (int(job["requested_bytes"]), job["peak_kind"]) == (gib * GIB, kind)
    assert int(job["peak_bytes"]) == (2 if kind == "resident" else 40) * GIB


@pytest.mark.parametrize(
    ("asked", "spelling", "least_gib"),
    [
        (PRO, "-l select=1:ncpus=4:mem=", 2),
        # Either chunk, or any one process, may have held the whole 2 GiB.
        ("Resource_List.select=2:mem=16gb:mpiprocs=8", "-l select=2:mpiprocs=8:mem=", 2),
        ("Resource_List.select=4:mem=8gb Resource_List.place=pack", "-l select=4:mem=", 0.5),
        (TORQUE + " Resource_List.pmem=8gb", "-l pmem=", 2),
        (TORQUE + " Resource_List.mem=16gb", "-l mem=", 2),
        (TORQUE + " Resource_List.vmem=200gb", "-l vmem=", 40),
        (TORQUE + " Resource_List.pvmem=200gb", "-l pvmem=", 40),
        ("Resource_Request_2.0=-L tasks=1:memory=9GB:lprocs=4", "-L tasks=1:lprocs=4:memory=", 2),
    ],
)
def test_advice_keeps_the_form_and_covers_the_peak(memreport, asked, spelling, least_gib):
    workload = advise(memreport, asked)
    number, unit = re.fullmatch(
        re.escape(spelling) + r"(\d+)([mg])b", workload["directive"]
    ).groups()
    assert workload["advice"] == "lower"
    assert least_gib < int(number) / (1024 if unit == "m" else 1) < least_gib * 1.5


def test_a_total_that_one_chunk_could_not_hold_changes_nothing(memreport):
    workload = advise(memreport, "Resource_List.select=4:mem=8gb", mem="12gb")
    assert workload["advice"] in ("keep", "none")


@pytest.mark.parametrize(
    ("asked", "status", "mem", "state"),
    [
        (PRO, -27, "17gb", "OUT_OF_MEMORY"),
        (PRO, -29, "2gb", "TIMEOUT"),
        (PRO, -10, "0kb", "FAILED"),
        (PRO, -11, "2gb", "REQUEUED"),
        (PRO, 1, "2gb", "FAILED"),
        (PRO, 271, "2gb", "CANCELLED"),
        (PRO, 271, "17gb", "OUT_OF_MEMORY"),
        (PRO + " Resource_List.walltime=00:59:00", 271, "16gb", "TIMEOUT"),
        (PRO, 137, "16gb", "OUT_OF_MEMORY"),
        (PRO, 265, "2gb", "FAILED"),
        (TORQUE, -10, "2gb", "OUT_OF_MEMORY"),
        (TORQUE, -11, "2gb", "TIMEOUT"),
    ],
)
def test_exit_status_by_dialect(memreport, asked, status, mem, state):
    assert jobs(memreport, record(asked, status=status, mem=mem))[0]["state"] == state


def test_a_kill_for_address_space_raises_vmem(memreport):
    asked = TORQUE + " Resource_List.mem=16gb Resource_List.vmem=32gb"
    workload = advise(memreport, asked, status=-10)
    assert (workload["advice"], workload["directive"][:8]) == ("raise", "-l vmem=")


def test_zero_is_unknown(memreport):
    (job,) = jobs(memreport, record(mem="0kb"))
    assert (job["peak_bytes"], job["peak_quality"]) == ("", "unmeasured")


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("my long name", "my long name"),
        ("'say \"x\" user=bob'", 'say "x" user=bob'),
        ("x user=bob", "x"),
        ("a;b=c", "a;b=c"),
    ],
)
def test_a_name_stays_a_name(memreport, written, name):
    (job,) = jobs(memreport, record(jobname=written))
    assert (job["job_name"], job["user"], job["partition"]) == (name, "ann", "work")


def test_bad_lines_are_counted_and_located(memreport):
    text = record() + "nonsense\n" + record(mem="2xgb") + record()[:-30]
    done = memreport("export", "--input", "-", stdin=text)
    assert len(done.stdout.splitlines()) == 2
    assert "skipped 3 records" in done.stderr
    assert ':3: resources_used.mem: expected a size, found "2xgb"' in done.stderr
    assert ":4: the last line is cut short" in done.stderr


def test_a_saved_log_reads_like_the_clean_one(memreport):
    text = record() + record(job="8.head")
    saved = "\ufeffMy jobs\r\n\r\n" + text.replace("\n", " \r\n").rstrip()
    assert jobs(memreport, saved) == jobs(memreport, text)
    assert jobs(memreport, re.sub(r" end=\d+", "", text)) == jobs(memreport, text)


QSTAT = """Job Id: 7.head.example.org
    Job_Name = sim
    Job_Owner = ann@login
    resources_used.cput = 02:00:00
    resources_used.mem = 2gb
    resources_used.vmem = 40gb
    resources_used.walltime = 01:00:00
    job_state = F
    queue = work
    ctime = Sun Jun 15 15:05:00 2025
    Resource_List.mem = 16gb
    Resource_List.ncpus = 4
    Resource_List.select = 1:ncp
\tus=4:mem=16gb
    stime = Sun Jun 15 15:06:40 2025
    obittime = Sun Jun 15 16:06:40 2025
    Variable_List = A=1
Account_Name = raw newline,
\tproject = wrapped
    Exit_status = 0

Job Id: 8.head
    job_state = Q
"""


@pytest.mark.parametrize(
    "text",
    [QSTAT, QSTAT.expandtabs(), "$ qstat -xf\n" + QSTAT.replace("\n", "\r\n"), QSTAT.rstrip()],
)
def test_qstat_and_the_log_agree(memreport, text):
    assert jobs(memreport, text) == jobs(memreport, record())


def test_qstat_shows_a_torque_task_request(memreport):
    text = """Job Id: 1.h
    job_state = C
    resources_used.mem = 1gb
    start_count = 1
    request_version = 2
    req_information.task_count.0 = 2
    req_information.lprocs.0 = 4
    req_information.memory.0 = 4194304kb
"""
    (job,) = jobs(memreport, text)
    assert (job["cores"], int(job["requested_bytes"])) == ("8", 8 * GIB)


def test_qstat_json_is_refused_by_name(memreport):
    done = memreport("job", "--input", "-", stdin='{\n"pbs_version":"20.0.1"}', status=1)
    assert "-F json" in done.stderr


def test_the_case_of_mem_and_vmem(memreport, data):
    path = data / "cases" / "pbs-mem-and-vmem" / "qstat-f.txt"
    text = memreport("job", "81234.head", "--input", path).stdout
    for part in ("2.003 GiB resident so far", "25%", "38.63 GiB of address space"):
        assert part in text
    assert "483" not in text
    assert "mem=" not in text


def test_a_window_over_daily_logs_equals_a_full_scan(memreport, tmp_path):
    def day(number, late=""):
        ends = range(START + number * 86400, START + (number + 1) * 86400, 60)
        return late + "".join(record(job=f"{end}.h", end=end, user=f"u{end % 7}") for end in ends)

    (tmp_path / "20250601").write_text(day(0))
    (tmp_path / "20250602.gz").write_bytes(gzip.compress(day(1).encode()))
    (tmp_path / "20250603").write_text(day(2))
    (tmp_path / "20250604").write_text(day(3, late=record(job="5.h", end=START + 2 * 86400)))
    (tmp_path / "site.yaml").write_text("pbs:\n  accounting: '2*'\n")
    since, until = START + 2 * 86400, START + 3 * 86400

    def check():
        texts = [path.read_bytes() for path in sorted(tmp_path.glob("2*"))]
        whole = b"".join(gzip.decompress(text) if text[0] == 0x1F else text for text in texts)
        wanted = [job for job in jobs(memreport, whole) if since <= epoch(job["end"]) < until]
        window = ["export", "-c", tmp_path / "site.yaml", "--since", since, "--until", until]
        env = {"XDG_CACHE_HOME": tmp_path / "cache"}
        assert memreport.rows(*window, "-u", "u3", env=env) == [
            job for job in wanted if job["user"] == "u3"
        ]
        assert memreport.rows(*window, env=env) == wanted
        return len(wanted)

    assert check() == 1441
    assert len(list((tmp_path / "cache").rglob("*.index"))) == 4
    with (tmp_path / "20250601").open("a") as log:
        log.write(record(job="6.h", end=since))
    assert check() == 1442
    (tmp_path / "20250604").write_text(day(2))
    assert check() == 2881


def epoch(text):
    return datetime.datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z").timestamp()


def raw_bytes(text):
    number, unit = re.fullmatch(r"([\d.]+)([kmgt]?)b?", text.lower()).groups()
    return round(float(number) * 1024 ** " kmgt".index(unit or " "))


def raw_jobs(path):
    """Each finished job's id and attributes, read without the program's help."""
    text = path.read_text()
    if path.suffix == ".log":
        for job, pairs in re.findall(r";E;([^;]+);(.*)", text):
            yield job, dict(re.findall(r"(\S+?)=(\S+)", pairs))
    for job, lines in re.findall(r"Job Id: (\S+)\n(.*?)(?=^Job Id|\Z)", text, re.S | re.M):
        raw = dict(re.findall(r"^    (\S+) = (.*)", lines, re.M))
        if raw["job_state"] in "RC":
            yield job, raw


def test_every_public_record_matches_its_raw_fields(memreport, shared):
    checked = 0
    for path in sorted((shared / "pbs" / "public").glob("*.[lt]??")):
        # One record was edited upstream to end before it starts.
        raws = [(job, raw) for job, raw in raw_jobs(path) if raw.get("end") != "1448914025"]
        done = memreport("job", "--input", path, "--format", "csv")
        assert ("skipped 1 record" in done.stderr) == (path.name == "torque-4-and-5.log")
        rows = memreport.rows("job", "--input", path, "--format", "csv")
        assert sorted(row["job_id"] for row in rows) == sorted(job.split(".")[0] for job, _ in raws)
        for job, raw in raws:
            row = next(
                row
                for row in rows
                if row["job_id"] == job.split(".")[0]
                and ("end" not in raw or epoch(row["end"]) == int(raw["end"]))
            )
            assert row["user"] == raw.get("user", raw.get("Job_Owner", "").split("@")[0])
            assert int(row["peak_bytes"] or 0) == raw_bytes(raw.get("resources_used.mem", "0"))
            assert int(row["virtual_bytes"] or 0) == raw_bytes(raw.get("resources_used.vmem", "0"))
            asked = raw_bytes(raw.get("Resource_List.pmem", "0")) * int(row["cores"])
            asked = raw_bytes(raw.get("Resource_List.mem", "0")) or asked
            asked = {"13512": 100 * GIB, "16057": 8 * GIB}.get(row["job_id"], asked)
            assert int(row["requested_bytes"] or 0) == asked
            checked += 1
    assert checked == 36

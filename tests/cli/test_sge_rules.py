"""How Grid Engine records become jobs: dialects, requests, outcomes and parallel tasks."""

import itertools

import pytest
from sge_records import GIB, MIB, NOON, header, jsonl, record, univa, write_config

DAY = 86400


@pytest.fixture
def read(memreport, tmp_path):
    """Exports the jobs in files of the given texts."""

    def export(*texts, config="{}", args=()):
        files = []
        for number, text in enumerate(texts):
            (tmp_path / f"accounting.{number}").write_text(text)
            files += ["--input", tmp_path / f"accounting.{number}"]
        return memreport.rows("export", "--config", write_config(tmp_path, config), *files, *args)

    return export


def figures(job, *columns):
    return tuple(int(job[name]) if job[name].isdigit() else job[name] for name in columns)


def test_each_record_has_its_own_dialect(read):
    text = (
        header("6.1u2") + record().rsplit(":", 2)[0] + "\n"
        + header("8.1.2") + record()
        + header("8.1.9") + record() + record()[:-1] + ":NONE\n" + univa() + jsonl()
    )  # fmt: skip
    jobs = read(text)
    assert [job["peak_kind"][0] for job in jobs] == list("vvrvvv")
    assert {figures(job, "end", "peak_bytes") for job in jobs} == {("2025-02-10T12:05:00Z", GIB)}


def test_without_a_header_the_sizes_show_what_maxvmem_is(read):
    resident = record(ru_maxrss=MIB) + record(ru_maxrss=MIB // 4)
    assert {job["peak_kind"] for job in read(resident)} == {"resident"}
    assert {job["peak_kind"] for job in read(record(ru_maxrss=MIB // 4))} == {"virtual"}
    assert {job["peak_kind"] for job in read(resident, config="{maxvmem: virtual}")} == {"virtual"}


@pytest.mark.parametrize("form", [univa, jsonl])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"maxrss": GIB // 2}, (GIB // 2, "resident", "measured")),
        ({"maxrss": GIB // 2, "ru_maxrss": 1024}, (GIB // 2, "resident", "bounded")),
        ({"maxrss": GIB // 2, "category": "-l h_vmem=4G"}, (GIB, "virtual", "measured")),
        ({"maxrss": GIB, "maxvmem": 0, "category": "-l h_vmem=4G"}, (GIB, "resident", "measured")),
        ({"ru_maxrss": 1024}, (GIB, "virtual", "measured")),
        ({"ru_maxrss": 2 * MIB}, (2 * GIB, "resident", "partial")),
        ({"maxvmem": 0}, ("", "", "unmeasured")),
    ],
)
def test_which_size_is_the_peak(read, form, changes, expected):
    (job,) = read(form(**changes))
    assert figures(job, "peak_bytes", "peak_kind", "peak_quality") == expected


@pytest.mark.parametrize(
    ("version", "changes", "suspect"),
    [
        ("6.2u5", {"maxvmem": 4 * GIB - 50 * MIB}, True),
        ("6.2u5", {"maxvmem": 6 * GIB}, True),
        ("6.2u4", {"maxvmem": 8 * GIB + 99 * MIB, "slots": 8}, True),
        ("6.2u5", {"maxvmem": GIB, "ru_maxrss": 9 * MIB}, True),
        ("6.2u5", {"maxvmem": GIB}, False),
        ("6.2u5", {"maxvmem": 4 * GIB - 300 * MIB, "category": "-l h_vmem=4G"}, False),
        ("6.2u3", {"maxvmem": 4 * GIB}, False),
        ("", {"maxvmem": 4 * GIB + 80 * MIB}, True),
        ("", {"maxvmem": 64 * GIB}, False),
    ],
)
def test_signs_of_the_wrap(read, version, changes, suspect):
    (job,) = read((header(version) if version else "") + record(**changes))
    assert (job["peak_quality"] == "suspect") == suspect


def test_reserved_usage_under_a_queue_limit(read):
    reserved = record(slots=2, cpu=600, mem=2400, maxvmem=8 * GIB, ru_maxrss=1024)
    busy = record(cpu=300, ru_utime=299.9, mem=300, ru_maxrss=MIB)
    assert [
        figures(job, "peak_bytes", "peak_quality") for job in read(header() + reserved + busy)
    ] == [
        (MIB, "suspect"),
        (GIB, "measured"),
    ]


@pytest.mark.parametrize(
    ("failed", "exit_status", "requests", "changes", "state"),
    [
        (37, 137, "h_vmem=1000M,h_rt=300", {}, "OUT_OF_MEMORY"),
        (37, 137, "h_vmem=1030M,h_rt=300", {}, "TIMEOUT"),
        (37, 137, "h_vmem=1000M,h_rt=300", {"slots": 4}, "TIMEOUT"),
        (37, 137, "h_rt=9000", {}, "OUT_OF_MEMORY"),
        (37, 137, "h_vmem=9G", {}, "TIMEOUT"),
        (37, 137, "mem_free=9G", {}, "FAILED"),
        (100, 137, "h_vmem=1000M", {}, "OUT_OF_MEMORY"),
        (100, 137, "h_vmem=1000M", {"deleted_by": "ann@login"}, "CANCELLED"),
        (100, 137, "h_vmem=9G", {}, "CANCELLED"),
        (0, 137, "m_mem_free=500M", {"maxrss": 499 * MIB}, "OUT_OF_MEMORY"),
        (0, 137, "m_mem_free=500M", {"maxrss": 99 * MIB}, "FAILED"),
        (100, 152, "s_cpu=250,s_vmem=9G", {}, "TIMEOUT"),
        (44, 137, "", {}, "TIMEOUT"),
        (46, 137, "", {}, "OUT_OF_MEMORY"),
        (47, 137, "", {}, "OUT_OF_MEMORY"),
    ],
)
def test_outcomes(read, failed, exit_status, requests, changes, state):
    ending = {"failed": failed, "exit_status": exit_status, "category": f"-l {requests}"}
    assert [
        job["state"] for job in read(univa(**ending, **changes), jsonl(**ending, **changes))
    ] == [state] * 2


def test_a_kill_by_another_resource_than_the_advised_one_is_named(memreport):
    text = header() + record(failed=37, exit_status=137, category="-l h_vmem=1G,mem_per_core=1G")
    report = " ".join(memreport("--input", "-", stdin=text).stdout.split())
    assert "h_vmem limit: raise it along with mem_per_core" in report


def test_configured_resources(read):
    config = "{cluster: east, resources: {ram: {scope: job, default: 3G}}}"
    text = record(slots=4, category="-l h_vmem=9G,ram=8G") + record(slots=4, category="NONE")
    assert [figures(job, "cluster", "requested_bytes") for job in read(text, config=config)] == [
        ("east", 8 * GIB),
        ("east", 3 * GIB),
    ]


def test_a_master_scope_is_added_up_and_not_cut(read):
    category = "-scope master -hard -l mem_free=10G -scope slave -hard -l mem_free=2G"
    text = jsonl(slots=4, category=category, maxrss=GIB) * 9
    assert figures(read(text)[0], "requested_bytes") == (16 * GIB,)
    assert [row["advice"] for row in read(text, args=["--by", "workload"])] == ["keep"]


@pytest.mark.parametrize("form", [record, jsonl])
def test_the_account(read, form):
    text = form() + form(project="stars") + form(project="stars", account="grant")
    assert [job["account"] for job in read(text)] == ["", "stars", "grant"]
    assert {job["account"] for job in read(text, config="{account_from: group}")} == {"bio"}


def part(start, end, size, task="NONE", host="node1", **changes):
    times = {"start_time": NOON + start, "end_time": NOON + end}
    return record(
        granted_pe="tight",
        slots=8,
        pe_taskid=task,
        hostname=host,
        maxvmem=size * GIB,
        **times,
        **changes,
    )


def test_tasks_find_their_master_in_any_order(read):
    pieces = [
        header() + part(0, 100, 3, "1.node2", "node2"),
        header() + part(100, 200, 4, "2.node2", "node2") + part(150, 250, 2, "1.node3", "node3"),
        header() + part(0, 300, 1),
    ]
    for order in itertools.permutations(pieces):
        (job,) = read(*order)
        assert figures(job, "peak_bytes", "peak_low_bytes", "node_peak_bytes", "nodes") == (
            7 * GIB,
            4 * GIB,
            4 * GIB,
            3,
        )
        assert figures(job, "requested_bytes", "elapsed_s", "cpu_s") == (32 * GIB, 300, 1002)


def test_reruns_and_array_tasks_keep_their_own_tasks(read):
    text = (
        header() + part(0, 100, 2, "1.n", task_number=1) + part(0, 100, 5, "1.n", task_number=2)
        + part(0, 100, 1, failed=25, task_number=1) + part(0, 100, 1, task_number=2)
        + part(105, 200, 3, "1.n", task_number=1) + part(105, 200, 1, task_number=1)
    )  # fmt: skip
    assert [figures(job, "job_id", "state", "peak_bytes") for job in read(text)] == [
        ("1.1", "REQUEUED", 3 * GIB),
        ("1.2", "COMPLETED", 6 * GIB),
        ("1.1", "COMPLETED", 4 * GIB),
    ]


def test_a_task_that_ended_before_the_window_still_counts(memreport, read):
    early, late = header() + part(0, 100, 5, "1.n"), header() + part(0, 40 * DAY, 1)
    window = ["--since", "2025-03-20"]
    for jobs in (
        read(early + late, args=window),
        read(late, early, args=window),
        memreport.rows("export", "--input", "-", *window, stdin=early + late),
    ):
        assert [figures(job, "peak_bytes") for job in jobs] == [(6 * GIB,)]


def test_tasks_without_a_master_are_mentioned_and_can_be_looked_at(memreport):
    text = header() + part(0, 100, 5, "1.node1")
    done = memreport("export", "--input", "-", stdin=text)
    assert len(done.stdout.splitlines()) == 1
    assert "1 parallel job with task records but no master record" in done.stderr
    assert "only task records" in memreport("job", 1, "--input", "-", stdin=text).stdout


def test_too_many_tasks_are_refused(memreport):
    done = memreport("export", "--input", "-", stdin=part(0, 9, 1, "1.n") * 500_001, status=1)
    assert "job 1 has more task records than the limit of 500,000" in done.stderr


def test_one_record_of_an_mpi_job_may_cover_one_host(read):
    def quality(cpu, **options):
        text = header() + record(granted_pe="openmpi", slots=32, end_time=NOON + 1000, cpu=cpu)
        return read(text, **options)[0]["peak_quality"]

    assert (quality(31000), quality(7900)) == ("bounded", "partial")
    assert quality(7900, config="{multi_host_pes: [wide]}") == "measured"

"""Real Grid Engine records against the truth, their own raw fields, and the worked cases."""

import csv
import json
import re

import pytest
from sge_records import GIB, MIB


@pytest.fixture(scope="module")
def lab(data):
    return data / "sge-8.1.9"


@pytest.fixture(scope="module")
def lab_jobs(memreport, lab):
    files = ["--input", lab / "accounting", "--input", lab / "accounting-execd-params"]
    return memreport.rows("export", *files, "--sge-complexes", lab / "complexes.txt")


@pytest.fixture(scope="module")
def truths(lab):
    with open(lab / "truth.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    return {f"{row['job_number']}.{row['task_number']}".removesuffix(".0"): row for row in rows}


def test_every_run_that_started_has_one_row(lab_jobs, truths):
    started = [job_id for job_id, truth in truths.items() if truth["true_resident_peak_bytes"]]
    assert sorted(job["job_id"] for job in lab_jobs) == sorted([*started, "20"])


def test_requests_agree_with_the_truth(lab_jobs, truths):
    for job in lab_jobs:
        truth = truths[job["job_id"]]
        typed = int(truth["request_bytes"] or 0) if truth["request_resource"] else 256 * MIB
        units = 1 if truth["request_resource"] == "mem_per_job" else int(job["cores"])
        assert job["requested_bytes"] == str(typed * units or ""), truth
        assert (job["user"], job["job_name"].lstrip("'")) == (truth["owner"], truth["job_name"])


def test_peaks_agree_with_the_truth_or_are_marked(lab_jobs, truths):
    apart = {}
    for job in lab_jobs:
        true = int(truths[job["job_id"]]["true_resident_peak_bytes"])
        assert job["peak_kind"] == "resident"
        if abs(int(job["peak_bytes"]) - true) > 4 * MIB:
            apart[job["job_id"]] = job["peak_quality"]
        if job["peak_quality"] == "bounded":
            assert int(job["peak_low_bytes"]) - 4 * MIB <= true <= int(job["peak_bytes"]) + 4 * MIB
    shared_or_summed = ["9999992", "70", "71", "72", "73"]
    assert apart == dict.fromkeys(shared_or_summed, "bounded") | {"77": "suspect"}


def test_outcomes_and_doubts(lab_jobs):
    def named(column, value):
        return {job["job_name"] for job in lab_jobs if job[column] == value}

    assert named("state", "OUT_OF_MEMORY") == {"vmem_kill", "vmem_kill_pe", "svmem_signal"}
    assert named("state", "TIMEOUT") == {"rt_kill", "srt_signal", "cpu_kill"}
    assert named("state", "CANCELLED") == {"deleted"}
    assert named("state", "REQUEUED") == {"rerun"}
    assert named("peak_quality", "partial") == {"blink", "perjob", "vmem_reserve"}
    suspects = {job["job_id"] for job in lab_jobs if job["peak_quality"] == "suspect"}
    assert suspects == {"77", "78", "79"}


def test_qacct_text_gives_the_same_jobs_as_the_file(memreport, lab):
    def read(name):
        rows = memreport.rows("export", "--input", lab / name)
        return {(row["job_id"], row["start"]): row for row in rows}

    from_file, from_text = read("accounting"), read("qacct-j.txt")
    assert from_text.keys() == from_file.keys()
    for key, job in from_file.items():
        other = from_text[key]
        assert int(other["peak_bytes"]) == pytest.approx(int(job["peak_bytes"]), rel=0.003)
        if not job["job_name"].startswith("colon_"):  # qacct itself misreads these
            for column in ("user", "account", "state", "end", "requested_bytes", "peak_quality"):
                assert other[column] == job[column], key


def case(data, name):
    return ["--input", data / "cases" / name / "accounting"]


def workloads(memreport, *args):
    return {row["user"]: row for row in memreport.rows("export", "--by", "workload", *args)}


def test_case_mem_per_core(memreport, data):
    found = workloads(memreport, *case(data, "sge-mem-per-core"))
    assert found["alice"]["directive"] == "-l mem_per_core=8G"
    assert found["bob"]["directive"] == "-l mem_per_core=11G"
    (job,) = memreport.rows("export", "--user", "alice", *case(data, "sge-mem-per-core"))
    assert int(job["mean_bytes"]) / GIB == pytest.approx(36.95, abs=0.01)
    assert (job["cores"], job["peak_kind"]) == ("8", "virtual")


def test_case_wrapped(memreport, data):
    files = case(data, "sge-6.2u5-wrapped")
    first, second = memreport.rows("export", *files)
    assert (first["peak_quality"], first["efficiency"]) == ("suspect", "")
    assert int(second["peak_bytes"]) >= 38 * GIB
    assert {row["advice"] for row in workloads(memreport, *files).values()} == {"none"}
    view = " ".join(memreport("job", 7270916, *files).stdout.split())
    assert "wraps around at 4 GiB" in view
    assert "mem 2768.453 is GiB x CPU seconds, not a size" in view


def test_case_milliseconds(memreport, data):
    files = case(data, "sge-milliseconds")
    jobs = memreport.rows("export", *files)
    assert sorted(job["end"] for job in jobs) == ["2025-02-10T09:00:00Z", "2025-02-11T09:00:00Z"]
    for job in jobs:
        assert (job["elapsed_s"], int(job["requested_bytes"])) == ("3600", 16 * GIB)
        assert (float(job["efficiency"]), int(job["mean_bytes"])) == (0.5, 5 * GIB)
    advice = workloads(memreport, *files)["carol"]
    assert advice["directive"].startswith("-l h_vmem=")
    assert int(advice["advised_bytes"]) >= 8 * GIB


def test_a_limit_of_unknown_scope_is_cut_only_as_far_as_both_rules_allow(memreport, data):
    rows = memreport.rows("export", "--by", "workload", *case(data, "sge-per-job-request"))
    advice = {row["workload"]: row["directive"] or row["advice"] for row in rows}
    assert advice == {"overlap": "-l h_vmem=20G", "correct": "keep"}


def test_case_per_job_request(memreport, data):
    files = case(data, "sge-per-job-request")
    assert "h_vmem is assumed to count for each slot" in memreport("--all-users", *files).stdout
    files += ["--sge-complexes", data / "cases" / "sge-per-job-request" / "complexes.txt"]
    assert "assumed to count" not in memreport("--all-users", *files).stdout
    efficiency = [float(job["efficiency"]) for job in memreport.rows("export", *files)]
    assert efficiency == pytest.approx([0.75, 0.805], abs=0.003)
    for row in memreport.rows("export", "--by", "workload", *files):
        size = re.fullmatch(r"-l h_vmem=(\d+)([MG])", row["directive"] or "-l h_vmem=99G")
        assert row["advice"] in ("keep", "lower")
        assert int(size[1]) * {"M": MIB, "G": GIB}[size[2]] >= int(row["peak_bytes"])


def raw_colon_records(path):
    """Each master that ran, as (id, owner, slots, seconds, maxvmem, ru_maxrss, maxrss)."""
    for line in path.read_text("latin-1").splitlines():
        found = re.match(r"((?:[^:]*:){39}).*?:[\d.]+:(NONE|\d+\.[a-z][^:]*):(.*)", line)
        if not found or found[2] != "NONE":
            continue
        front, back = found[1].split(":"), found[3].split(":")
        start, end = (int(text[:10]) for text in front[9:11])
        if start and end:
            sizes = (back[0], float(front[16]) * 1024, back[5] if len(back) > 6 else 0)
            job_id = f"{front[5]}.{front[35]}".removesuffix(".0")
            yield job_id, front[3], front[34], str(end - start), *(int(float(s)) for s in sizes)


def raw_json_records(path):
    for job in map(json.loads, path.read_text().splitlines()):
        used = job["usage"].get("eusage") or job["usage"]["usage"]
        if job["start_time"] and job.get("pe_taskid", "NONE") == "NONE":
            job_id = f"{job['job_number']}.{job['task_number']}".removesuffix(".0")
            seconds = job["end_time"] // 10**6 - job["start_time"] // 10**6
            sizes = (used["maxvmem"], job["usage"]["rusage"]["ru_maxrss"] * 1024, used["maxrss"])
            yield job_id, job["owner"], str(job["slots"]), str(seconds), *map(int, sizes)


def test_public_files_agree_with_their_raw_fields(memreport, shared):
    public = shared / "sge" / "public"
    paths = [*public.glob("*.acct"), *public.glob("*.jsonl"), *shared.glob("traces/raw/sge-*")]
    assert len(paths) >= 15
    for path in paths:
        done = memreport("export", "--input", path)
        assert "skipped" not in done.stderr.lower(), path
        jobs = csv.DictReader(done.stdout.splitlines())
        jobs = sorted(jobs, key=lambda job: (job["job_id"], job["elapsed_s"]))
        raw = raw_json_records(path) if path.suffix == ".jsonl" else raw_colon_records(path)
        raw = sorted(raw, key=lambda fields: (fields[0], fields[3]))
        assert len(jobs) == len(raw) > 0, path
        for job, (*identity, maxvmem, ru_maxrss, maxrss) in zip(jobs, raw, strict=True):
            assert [job[key] for key in ("job_id", "user", "cores", "elapsed_s")] == identity
            assert job["peak_quality"] != "suspect", (path, job)
            expected = max(maxvmem, ru_maxrss, maxrss)
            if maxrss and job["peak_kind"] == "resident":
                expected = max(maxrss, ru_maxrss)
            assert job["peak_bytes"] == str(expected or ""), (path, job)


@pytest.mark.parametrize(
    ("name", "job_id", "end", "peak", "kind", "asked"),
    [
        ("ocs-9.0", "8.97", "2024-09-27T07:42:08Z", 10547200, "resident", ""),
        ("sge-6.2", "%s", "2012-03-15T08:43:10Z", 13.152 * MIB, "virtual", ""),
        ("soge-8.1.9", "77672.1", "2019-09-04T11:55:14Z", 953.348 * MIB, "resident", 12 * GIB),
        ("uge", "2701173", "2020-06-11T13:27:51Z", 1.656 * GIB, "virtual", ""),
    ],
)
def test_public_qacct_text(memreport, shared, name, job_id, end, peak, kind, asked):
    path = shared / "sge" / "public" / f"qacct-j-{name}.txt"
    jobs = memreport.rows("export", "--input", path)
    assert len(jobs) == path.read_text().count("jobnumber")
    (job,) = (job for job in jobs if job["job_id"] == job_id)
    assert (job["end"], job["peak_kind"], job["requested_bytes"]) == (end, kind, str(asked))
    assert int(job["peak_bytes"]) == pytest.approx(peak, rel=1e-5)

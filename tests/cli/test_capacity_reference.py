"""memreport capacity against a plain calculation that keeps and sorts every job."""

import collections
import csv
import datetime
import gzip
import itertools
import math
import types

import pytest
from capacity_jobs import GIB, MIB, as_csv, mixed_site

TRUSTED = {"measured", "bounded", "at_limit"}
NODE_CORES, NODE_BYTES = 64, 256 * GIB


def instant(text):
    if text.isdigit():
        return int(text)
    return int(datetime.datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z").timestamp())


def size(text):
    return int(text or 0) or None


def parse(row):
    """From a trace's own fields, or from an export's where the source is not a CSV."""
    end = instant(row["end"])
    seconds = int(row["elapsed_s"]) if "elapsed_s" in row else end - instant(row["start"])
    quality = row.get("peak_quality", "killed" if row["state"] == "OUT_OF_MEMORY" else "measured")
    peak = size(row["peak_bytes"]) if quality in TRUSTED else None
    node_peak = size(row.get("node_peak_bytes")) or (peak if row["nodes"] == "1" else None)
    need = peak and (size(row.get("need_bytes")) or peak)
    if peak and row["nodes"] != "1" and int(row.get("peak_low_bytes", peak)) < peak:
        need = min(need, int(row["requested_bytes"]))
        node_peak = min(node_peak, -(-need // int(row["nodes"])))
    return types.SimpleNamespace(
        partition=row.get("partition") or None,
        end=end,
        seconds=seconds,
        cores=int(row["cores"]),
        nodes=size(row["nodes"]),
        weight=int(row["cores"]) * seconds,
        wait=instant(row["start"]) - instant(row["submit"]),
        requested=size(row["requested_bytes"]),
        kind=row.get("peak_kind") or "resident",
        peak=peak,
        need=need,
        node_peak=peak and node_peak,
    )


def apply_advice(jobs, exported, workloads):
    """The advice is taken from `export --by workload`, which is what users are told."""

    def key(row):
        return row["cluster"], row["user"], row["workload"], row["cores"]

    given = {key(row): row for row in workloads}
    for job, row in zip(jobs, exported, strict=True):
        advice = given[key(row)]
        choose = {"lower": min, "raise": max}.get(advice["advice"])
        changes = choose and job.requested
        job.advised = choose(job.requested, int(advice["advised_bytes"])) if changes else None
        job.advised = job.advised or job.requested


@pytest.fixture(scope="module", params=["mixed", "demo", "mason-2017-a", "casper-2026"])
def case(request, memreport, data, tmp_path_factory):
    if request.param == "demo":
        path = data / "demo" / "week.psv.gz"
    elif request.param == "mixed":
        path = tmp_path_factory.mktemp("mixed") / "jobs.csv.gz"
        path.write_bytes(gzip.compress(as_csv(mixed_site(4000)).encode()))
    else:
        path = request.getfixturevalue("shared") / "traces" / f"{request.param}.csv.gz"
    rows = exported = memreport.rows("export", "-i", path)
    if request.param != "demo":
        with gzip.open(path, "rt", newline="") as file:
            rows = list(csv.DictReader(file))
        assert [row["job_id"] for row in rows] == [row["job_id"] for row in exported]
    jobs = [parse(row) for row in rows]
    apply_advice(jobs, exported, memreport.rows("export", "--by", "workload", "-i", path))
    report = memreport.json("capacity", "-i", path, "--node", f"{NODE_CORES}:{NODE_BYTES}B")
    return types.SimpleNamespace(path=path, jobs=jobs, report=report)


def percentile(pairs, percent):
    """The least value with that much of the weight at or below it."""
    pairs = sorted(pairs)
    sums = list(itertools.accumulate(weight for _, weight in pairs))
    return next(
        pair[0]
        for pair, below in zip(pairs, sums, strict=True)
        if below * 100 >= sums[-1] * percent
    )


def assert_within_resolution(found, true):
    is_round = true == 0 or (true // (true & -true)).bit_length() <= 8
    assert found == true if is_round else true <= found < true * (1 + 1 / 128)


def jobs_of(case, row):
    return [job for job in case.jobs if row["scope"] == "all" or job.partition == row["partition"]]


def sizes(jobs, measure, kind):
    field = {"requested_per_core": "requested", "advised_per_core": "advised"}.get(measure)
    field = field or ("peak" if measure == "used_per_core" else "node_peak")
    return [
        (-(-getattr(job, field) // (1 if field == "node_peak" else job.cores)), job.weight)
        for job in jobs
        if getattr(job, field) and job.weight and kind in (None, job.kind)
    ]


def test_percentiles(case):
    rows = case.report["percentiles"]
    assert len({row["measure"] for row in rows}) == 4
    for row in rows:
        jobs = jobs_of(case, row)
        pairs = sizes(jobs, row["measure"], row["peak_kind"])
        total = sum(job.weight for job in jobs)
        assert row["jobs"] == len(pairs)
        assert row["covered_share"] == pytest.approx(sum(w for _, w in pairs) / total, abs=1e-6)
        measured = sum(job.weight for job in jobs if job.peak) / total
        assert row["measured_share"] == pytest.approx(measured, abs=1e-6)
        assert row["max_bytes"] == max(pairs)[0]
        for percent in (10, 25, 50, 75, 90, 95, 99):
            assert_within_resolution(row[f"p{percent}_bytes"], percentile(pairs, percent))


def test_every_point_of_a_curve_is_exact(case):
    rows = [row for row in case.report["curves"] if row["scope"] == "all"]
    assert rows
    for series, points in itertools.groupby(rows, lambda row: (row["measure"], row["peak_kind"])):
        pairs = sizes(case.jobs, *series)
        total = sum(weight for _, weight in pairs)
        for point in points:
            below = sum(weight for value, weight in pairs if value <= point["bytes"])
            assert point["share"] == pytest.approx(below / total, abs=1e-6)
        assert point["share"] == 1


def test_defaults(case):
    assert case.report["defaults"]
    for row in case.report["defaults"]:
        jobs = [job for job in jobs_of(case, row) if job.need and job.kind == row["peak_kind"]]
        pairs = [(-(-job.need // job.cores), 1) for job in jobs]
        assert row["jobs"] == len(pairs)
        assert_within_resolution(row["cover_90_bytes"], percentile(pairs, 90))
        assert_within_resolution(row["cover_95_bytes"], percentile(pairs, 95))
        assert (
            0 <= row["default_95_bytes"] - row["cover_95_bytes"] < row["cover_95_bytes"] / 8 + MIB
        )


def test_waits(case):
    assert case.report["waits"]
    for row in case.report["waits"]:
        pairs = [
            (job.wait, 1)
            for job in case.jobs
            if job.requested and job.wait >= 0
            if row["above_bytes"]
            < job.requested / (job.cores if row["request_per"] == "core" else 1)
            <= (row["up_to_bytes"] or math.inf)
        ]
        assert row["jobs"] == len(pairs)
        assert_within_resolution(row["median_s"], percentile(pairs, 50))
        assert_within_resolution(row["p90_s"], percentile(pairs, 90))


def means(case, amount):
    """The mean in each step, by walking every job through every step that it touches."""
    step = case.report["summary"]["step_s"]
    since = min(job.end - job.seconds for job in case.jobs if job.seconds)
    until = max(job.end for job in case.jobs if job.seconds)
    areas = collections.Counter()
    for job in case.jobs:
        start, value = job.end - job.seconds, amount(job)
        for at in range(start - start % step, job.end, step) if value else ():
            areas[at] += value * (min(job.end, at + step) - max(start, at))
    return {
        max(at, since): areas[at] / (min(until, at + step) - max(since, at))
        for at in range(since - since % step, until, step)
    }


def busy(values):
    return percentile([(value, 1) for value in values], 95)


SERIES = {
    "requested": lambda job: job.requested,
    "advised": lambda job: job.advised,
    "used_resident": lambda job: job.kind == "resident" and job.peak,
    "used_virtual": lambda job: job.kind == "virtual" and job.peak,
    "unused": lambda job: job.peak and job.requested and max(job.requested - job.peak, 0),
}


@pytest.mark.parametrize("series", SERIES)
def test_timeline_and_its_peak(case, series):
    true = means(case, SERIES[series])
    found = {instant(row["start"]): row[f"{series}_bytes"] for row in case.report["timeline"]}
    assert list(found) == list(true)
    assert [value or 0 for value in found.values()] == pytest.approx(list(true.values()), abs=1)

    level = next(row for row in case.report["load"] if row["series"] == series)
    if not any(true.values()):
        assert level["peak_bytes"] is None and set(found.values()) == {None}
        return
    assert level["peak_bytes"] == pytest.approx(max(true.values()), abs=1)
    assert true[instant(level["peak_start"])] == pytest.approx(level["peak_bytes"], abs=1)
    enough = max(busy(true.values()), level["mean_bytes"])
    assert level["busy_bytes"] == pytest.approx(enough, abs=1)


def test_nodes_bought_hold_the_load(case):
    """Whatever else the model does, the ordinary and large nodes must hold memory and cores."""
    cores = means(case, lambda job: job.cores if job.nodes != 1 or job.cores <= NODE_CORES else 0)
    for row, series in zip(case.report["nodes"], ["requested", "advised"], strict=True):
        large = [each for each in case.report["large_nodes"] if each["scenario"] == row["scenario"]]
        memory = row["nodes_low"] * NODE_BYTES
        memory += sum(each["nodes"] * each["large_node_bytes"] for each in large)
        if row["too_wide_share"] == 0:
            assert memory >= busy(means(case, SERIES[series]).values())
        assert (row["nodes_low"] + row["large_nodes"]) * NODE_CORES >= busy(cores.values())
        assert row["mean_nodes"] <= row["nodes_low"] <= min(row["nodes_high"], row["peak_nodes"])
        shares = row["fit_share"] + row["too_large_share"] + row["too_wide_share"]
        assert shares == pytest.approx(1, abs=1e-5)


def test_totals_reconcile_with_the_export(case, memreport):
    months = memreport.json("export", "--by", "month", "-i", case.path)
    assert [{name: row[name] for name in months[0]} for row in case.report["months"]] == months
    freed = sum(
        max(job.requested - job.advised, 0) * job.seconds for job in case.jobs if job.advised
    )
    summary = case.report["summary"]
    assert summary["freed_gib_hours"] == pytest.approx(freed / GIB / 3600, abs=1e-3)
    for table in ("partitions", "accounts"):
        for name in ("jobs", "core_hours", "requested_gib_hours", "freed_gib_hours"):
            total = sum(row[name] for row in case.report[table])
            assert total == pytest.approx(summary[name], abs=1e-3)
    total = sum(row["freed_gib_hours"] for row in case.report["workloads"])
    assert total == pytest.approx(summary["freed_gib_hours"], abs=1e-2)


def test_workloads_are_those_of_the_reports(case, memreport, data):
    """Also under a site's limits, which bear on the advice."""
    options = ["-i", case.path, "-c", data / "demo" / "memreport.yaml"]
    names = ["cluster", "user", "workload", "cores", "directive", "jobs", "efficiency"]
    told = memreport.json("export", "--by", "workload", *options)
    lowered = {tuple(row[name] for name in names) for row in told if row["advice"] == "lower"}
    listed = memreport.json("capacity", "--table", "workloads", *options)
    assert listed and {tuple(row[name] for name in names) for row in listed} == lowered

"""memreport capacity on sites small enough to work out by hand."""

import random
import resource
import time

import pytest
from capacity_jobs import DAY, GIB, HOUR, MIB, START, as_csv, job, mixed_site


@pytest.fixture
def study(memreport):
    return lambda jobs, *args: memreport.json("capacity", "-i", "-", *args, stdin=as_csv(jobs))


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "site.yaml").write_text(text)
        return tmp_path / "site.yaml"

    return write


def pick(row, *names):
    return tuple(row[name] for name in names)


def counts(row):
    return pick(row, "nodes_low", "nodes_high")


def test_memory_bound_site(study):
    jobs = [job(job_name="align", cores=4, requested_bytes=64 * GIB, peak_bytes=4 * GIB)] * 32
    report = study(jobs, "--node", "64:256G")
    asked, advised = report["nodes"]
    assert pick(report["summary"], "busy_cores", "requested_per_core_bytes") == (128, 16 * GIB)
    assert GIB < report["summary"]["right_sized_per_core_bytes"] < 2 * GIB
    assert (counts(asked), asked["limited_by"], asked["stranded_cores"]) == ((8, 8), "memory", 384)
    assert (counts(advised), advised["limited_by"], advised["stranded_cores"]) == (
        (2, 2),
        "cores",
        0,
    )
    assert asked["unused_nodes"] == 32 * 60 / 256
    assert "128 cores with 16G of memory per core, 2T in all" in report["conclusions"][0]
    assert "all the work fits, on 8 nodes" in report["conclusions"][1]


def test_the_range_runs_from_mixing_jobs_to_keeping_them_apart(study):
    heavy = [job(cores=2, requested_bytes=120 * GIB)] * 8
    light = [job(cores=30, requested_bytes=8 * GIB)] * 8
    assert counts(study(heavy + light, "--node", "64:256G")["nodes"][0]) == (4, 8)


def test_jobs_over_half_a_node_never_share_one(study):
    jobs = [job(requested_bytes=130 * GIB)] * 10
    assert counts(study(jobs, "--node", "64:256G")["nodes"][0]) == (10, 10)


def test_a_rare_burst_is_left_out_but_the_widest_job_must_fit(study):
    steady = [job(cores=64, hours=1000)]
    burst = [job(cores=64, hours=10)] * 20
    row = study(steady + burst, "--node", "64:256G")["nodes"][0]
    assert pick(row, "nodes_low", "peak_nodes") == (2, 21)  # the mean is 1.2
    wide = [job(cores=640, nodes=10, hours=1)]
    assert counts(study(steady + wide, "--node", "64:256G")["nodes"][0]) == (10, 10)


def test_jobs_that_do_not_fit(study):
    jobs = [job(cores=16), job(cores=128), job(cores=16, requested_bytes=3000 * GIB)]
    jobs += [job(cores=16, requested_bytes=300 * GIB)] * 2
    report = study(jobs, "--node", "64:256G")
    shares = pick(report["nodes"][0], "fit_share", "too_large_share", "too_wide_share")
    assert shares == pytest.approx((16 / 192, 48 / 192, 128 / 192), abs=1e-6)
    large = [pick(row, "large_node_bytes", "nodes") for row in report["large_nodes"][:2]]
    assert large == [(512 * GIB, 2), (4096 * GIB, 1)]
    assert "2 of 512G and 1 of 4T" in report["conclusions"][1]
    assert "Not provided for: the 67%" in report["conclusions"][1]


@pytest.mark.parametrize("nodes", [2, None])
def test_a_parallel_job_spreads_over_smaller_nodes(study, nodes):
    jobs = [job(cores=256, nodes=nodes, requested_bytes=1024 * GIB)]
    row = study(jobs, "--node", "64:256G")["nodes"][0]
    assert (row["fit_share"], counts(row)) == (1, (4, 4))


def test_headroom_alone_buys_no_large_node_but_a_kill_does(study):
    overran = [job(job_name="fit", requested_bytes=200 * GIB, peak_bytes=250 * GIB)] * 3
    assert study(overran, "--node", "64:256G")["nodes"][1]["large_nodes"] == 0
    killed = [job(job_name="fit", requested_bytes=250 * GIB, state="OUT_OF_MEMORY")]
    assert study(killed, "--node", "64:256G")["nodes"][1]["large_nodes"] == 1


@pytest.mark.parametrize(("scope", "need", "node_peak"), [("core", 330, 110), ("node", 900, 128)])
def test_a_loose_bound_on_an_mpi_job_is_not_a_large_peak(study, scope, need, node_peak):
    sizes = {"requested": 384, "peak": 300, "peak_low": 2, "node_peak": 300, "need": need}
    fields = {f"{name}_bytes": size * GIB for name, size in sizes.items()}
    report = study([job(cores=192, nodes=3, request_scope=scope, **fields)])
    assert report["percentiles"][-1]["max_bytes"] == node_peak * GIB
    assert pick(report["tiers"][-1], "above_bytes", "busy_nodes") == (64 * GIB, 3)


def test_configured_nodes(study, config):
    site = config(
        "partitions:\n"
        "  small: {node_cores: 8, node_memory: 32G}\n"
        "  whole: {node_cores: 8, node_memory: 32G, whole_nodes: true}\n"
    )
    jobs = [job(partition="small", cores=2, requested_bytes=24 * GIB, peak_bytes=8 * GIB)]
    jobs += [job(partition="whole")] * 3 + [job(partition="other", hours=0.5)]
    report = study(jobs, "-c", site)
    rows = {row["partition"]: row for row in report["partitions"]}
    assert pick(rows["small"], "stranded_cores", "unused_nodes") == (4, 0.5)
    assert rows["whole"]["stranded_cores"] == 0
    assert pick(rows["other"], "stranded_cores", "unused_nodes") == (None, None)
    assert [(row["node_cores"], counts(row)) for row in report["nodes"]] == [(8, (4, 5))] * 2
    assert study(jobs, "-c", site, "--node", "16:1T")["nodes"][0]["node_cores"] == 16


def test_without_a_node_size_the_rest_is_given(study, memreport):
    report = study([job()])
    assert report["nodes"] == [] and report["timeline"][0]["unused_nodes"] is None
    assert "need a node size" in report["conclusions"][1]
    assert report["summary"]["requested_per_core_bytes"] == 4 * GIB
    done = memreport("capacity", "-i", "-", "--table", "nodes", stdin=as_csv([job()]))
    assert "--node" in done.stderr and len(done.stdout.splitlines()) == 1


def test_unmeasured_is_not_unused(study):
    report = study([job(peak_bytes=None), job(start=200, requested_bytes=2 * GIB)])
    steps = report["timeline"]
    blind, idle, seen = steps[0], steps[len(steps) // 2], steps[-1]
    names = ("requested_bytes", "used_resident_bytes", "used_virtual_bytes", "unused_bytes")
    assert pick(blind, *names, "measured_share") == (4 * GIB, None, None, None, 0)
    assert pick(idle, *names) == (0, 0, None, 0)
    assert pick(seen, *names, "measured_share") == (2 * GIB, GIB, None, GIB, 1)
    assert "Only 50% of it was measured" in report["conclusions"][-1]


def test_a_missing_request_is_not_a_free_job(study):
    peaks_only = study([job(requested_bytes=None, peak_bytes=100 * GIB)] * 4, "--node", "64:256G")
    assert counts(peaks_only["nodes"][0]) == (2, 2)
    assert peaks_only["summary"]["stand_in_share"] == 1
    assert peaks_only["timeline"][0]["requested_bytes"] is None

    blank = job(requested_bytes=None, peak_bytes=None, cores=32)
    some = study([blank, blank] + [job(requested_bytes=128 * GIB)] * 2, "--node", "64:256G")
    assert some["nodes"][0]["nodes_low"] == 2 and some["nodes"][0]["limited_by"] == "memory"
    assert some["summary"]["requested_per_core_bytes"] == 128 * GIB
    assert "No memory request is recorded for 97%" in some["conclusions"][-1]

    nothing = study([blank], "--node", "64:256G")
    assert nothing["nodes"] == [] and nothing["summary"]["requested_per_core_bytes"] is None
    assert "cannot be given" in nothing["conclusions"][0]


def test_resident_and_virtual_stay_apart(study):
    virtual = job(requested_bytes=128 * GIB, peak_bytes=96 * GIB, peak_kind="virtual")
    report = study([job(), virtual])
    used = [row for row in report["percentiles"] if row["measure"] == "used_per_core"]
    assert {pick(row, "peak_kind", "max_bytes", "covered_share") for row in used} == {
        ("resident", GIB, 0.5),
        ("virtual", 96 * GIB, 0.5),
    }
    assert [pick(row, "peak_kind", "above_bytes", "busy_nodes") for row in report["tiers"]] == [
        ("virtual", 32 * GIB, 1),
        ("virtual", 64 * GIB, 1),
    ]
    assert pick(report["summary"], "resident_efficiency", "virtual_efficiency") == (0.25, 0.75)
    assert any("used 25%" in text and "reached 75%" in text for text in report["conclusions"])


@pytest.mark.parametrize("size", [4 * GIB, 4000 * MIB, 3584 * MIB, 100 * GIB, 500 * MIB])
def test_round_requests_are_exact_among_close_neighbours(study, size):
    jobs = [job(requested_bytes=size + offset) for offset in (-1, 0, 0, 0, 1)]
    assert study(jobs)["percentiles"][0]["p50_bytes"] == size


@pytest.mark.parametrize(
    ("hours", "step_s"), [(1, 1), (100, 60), (90 * 24, HOUR), (30_000, 6 * HOUR), (200_000, DAY)]
)
def test_the_step_follows_the_period(memreport, hours, step_s):
    rows = memreport.rows("capacity", "-i", "-", "-t", "summary", stdin=as_csv([job(hours=hours)]))
    assert int(rows[0]["step_s"]) == step_s


def test_the_window_cuts_the_timeline_and_the_look_back_informs_the_advice(study):
    earlier = [job(job_name="align", hours=1, requested_bytes=64 * GIB, peak_bytes=60 * GIB)]
    inside = [job(job_name="align", hours=240, requested_bytes=64 * GIB)] * 6
    window = ["--since", "2026-01-06", "--until", "2026-01-20"]
    summary = study(earlier + inside, *window)["summary"]
    assert pick(summary, "since", "until") == ("2026-01-06T00:00:00Z", "2026-01-11T00:00:00Z")
    assert pick(summary, "jobs", "mean_cores", "freed_gib_hours") == (6, 6, 0)
    assert study(inside, *window)["summary"]["freed_gib_hours"] > 0


def test_the_default_window_is_90_days(memreport, config, tmp_path):
    now = (time.time() - START) / HOUR
    jobs = [job(start=now - days * 24, hours=1) for days in (1, 89, 91)]
    (tmp_path / "jobs.csv").write_text(as_csv(jobs))
    site = config(f"files: jobs.csv\nstate_dir: {tmp_path}\n")
    assert memreport.json("capacity", "-c", site)["summary"]["jobs"] == 2


def test_the_order_of_the_jobs_changes_nothing(memreport):
    jobs = [each | {"job_id": number} for number, each in enumerate(mixed_site(12000))]
    command = ["capacity", "-i", "-", "-f", "json", "--node", "48:192G"]
    first = memreport(*command, stdin=as_csv(jobs)).stdout
    random.Random(2).shuffle(jobs)
    assert memreport(*command, stdin=as_csv(jobs)).stdout == first


def test_the_number_of_partitions_changes_no_figure_of_the_site(memreport):
    jobs = mixed_site(12000)
    scattered = [each | {"partition": f"p{number % 300}"} for number, each in enumerate(jobs)]
    command = ["capacity", "-i", "-", "--node", "48:192G"]
    few, many = (memreport.json(*command, stdin=as_csv(each)) for each in (jobs, scattered))
    assert len(many["partitions"]) == 300
    for table in ("summary", "nodes", "large_nodes", "timeline", "tiers", "waits", "workloads"):
        assert few[table] and many[table] == few[table]


def test_scratch_file(memreport, tmp_path):
    header, row = as_csv([job(requested_bytes=5 * GIB + 1)]).splitlines(keepends=True)
    path = tmp_path / "jobs.csv"
    path.write_text(header + "".join(f"{number}{row}" for number in range(1, 400_001)))
    scratch = tmp_path / "scratch"
    command = ["capacity", "-i", path, "-t", "load"]
    assert (
        f"scratch file in {scratch}"
        in memreport(*command, env={"TMPDIR": scratch}, status=1).stderr
    )

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))

    scratch.mkdir()
    full = memreport(*command, env={"TMPDIR": scratch}, status=1, preexec_fn=limit_files)
    assert "cannot write" in full.stderr and full.stdout == ""
    rows = memreport.rows(*command, env={"TMPDIR": scratch})
    assert int(rows[0]["peak_bytes"]) == 400_000 * (5 * GIB + 1)
    assert list(scratch.iterdir()) == []


ODD_SITES = {
    "instant": [job(hours=0)],
    "no cores": [job(cores=None, nodes=None)],
    "more nodes than cores": [job(nodes=9)],
    "tiny": [job(requested_bytes=1, peak_bytes=1, cores=9)],
    "huge": [job(requested_bytes=1 << 56, peak_bytes=1 << 55, cores=1 << 26, nodes=None)] * 300,
    "huge on one core": [job(requested_bytes=1 << 56, peak_bytes=1 << 55)],
    "ages": [job(), job(start=24 * 365 * 7000)],
    "from 1970": [job() | {"submit": 1, "start": 1}],
}


@pytest.mark.parametrize("name", ODD_SITES)
def test_odd_sites(memreport, name):
    command = ["capacity", "-i", "-", "--node", "1:1M", "--node", f"{1 << 26}:64P"]
    for form in ("text", "html"):
        out = memreport(*command, "-f", form, stdin=as_csv(ODD_SITES[name])).stdout
        assert "Assumptions" in out and "nan" not in out and "inf" not in out


def test_text_fits_the_terminal_and_tames_names(memreport):
    jobs = mixed_site(2000)
    for each in jobs:
        each["partition"] += "\x1b[31m" + "x" * 60
    out = memreport("capacity", "-i", "-", "--node", "128:1.5T", stdin=as_csv(jobs)).stdout
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    assert "Workloads with most to gain" in out and "Monthly trend" in out


def test_every_table_is_csv_with_the_measured_share(memreport):
    text = as_csv(mixed_site(500, days=30))
    command = ["capacity", "-i", "-", "--node", "32:128G"]
    report = memreport.json(*command, stdin=text)
    tables = report.keys() - {"conclusions", "assumptions", "skipped_records"}
    usage = memreport("capacity", "--help").stdout
    for table in tables:
        expected = [report[table]] if table == "summary" else report[table]
        rows = memreport.rows(*command, "--table", table, stdin=text)
        assert len(rows) == len(expected) and list(rows[0]) == list(expected[0])
        assert "measured_share" in rows[0] and f"\n  {table} " in usage
    assert "p50_bytes" in memreport.rows(*command, "-f", "csv", stdin=text)[0]


@pytest.mark.parametrize("form", ["text", "csv", "json", "html"])
def test_no_jobs(memreport, form):
    done = memreport("capacity", "-i", "-", "-u", "nobody", "-f", form, stdin=as_csv([job()]))
    assert "nobody" in (done.stdout if form == "text" else done.stderr)


@pytest.mark.parametrize(
    ("args", "message"),
    [(["--node", shape], "128:256G") for shape in ("128", "128:256", "0:1G", "8:", ":1G", "8:0G")]
    + [
        ([f"--node={cores}:1T" for cores in range(1, 10)], "at most 8"),
        (["--table", "nodez"], "timeline"),
        (["--table", "nodes", "-f", "html"], "CSV or JSON"),
        (["--top", "-1"], "--top"),
    ],
)
def test_wrong_usage(memreport, args, message):
    assert message in memreport("capacity", "-i", "-", *args, status=2).stderr


def test_too_many_partitions(memreport):
    text = as_csv([job(partition=f"p{number}") for number in range(2001)])
    assert "2000 partitions" in memreport("capacity", "-i", "-", stdin=text, status=1).stderr


def test_too_many_workloads_are_sampled_and_the_report_says_so(study):
    recurring = [job(user="bob", job_name="align", requested_bytes=64 * GIB)] * 10
    one_offs = [job(hours=1, job_name="sort", cores=cores) for cores in range(1, 100_100)]
    report = study(recurring + one_offs, "--top", "1")
    assert report["workloads"][0]["user"] == "bob"
    assert 0 < report["summary"]["unadvised_share"] < 0.5
    assert "too many workloads" in report["conclusions"][-1]

"""The advice that the command gives on the invented cases and under a site's configuration."""

import pytest

GIB = 1 << 30
HEADER = "job_id,user,job_name,partition,submit,start,end,cores,requested_bytes,peak_bytes,state\n"


def advice_on(memreport, data, case):
    folder = data / "cases" / case
    records = next(p for p in folder.iterdir() if p.name not in ("expected.md", "complexes.txt"))
    complexes = folder / "complexes.txt"
    options = ["--sge-complexes", complexes] if complexes.exists() else []
    return memreport.rows("export", "--by", "workload", "--input", records, *options)


def history(*runs):
    """Five jobs of four cores for each (name, partition, request in GiB, peak in GiB, state)."""
    lines = [HEADER]
    for name, partition, request, peak, state in runs:
        for _ in range(5):
            start = 1739174400 + 4000 * len(lines)
            lines.append(
                f"{len(lines)},alice,{name},{partition},{start},{start},{start + 3600},4,"
                f"{request * GIB},{peak * GIB},{state}\n"
            )
    return "".join(lines)


def test_published_examples_are_exact(memreport, data):
    directives = [row["directive"] for row in advice_on(memreport, data, "sge-mem-per-core")]
    assert directives == ["-l mem_per_core=8G", "-l mem_per_core=11G"]


@pytest.mark.parametrize(
    "case, floors_gib",
    [
        ("array-whole-job-request", [8.5]),
        ("multinode-sequential-steps", [18]),
        ("requeued-attempts", [13]),
        ("sge-milliseconds", [8]),
        ("sge-per-job-request", [18, 15]),
        ("snakemake-rows", [22, 0.6]),
    ],
)
def test_advice_covers_the_largest_run(memreport, data, case, floors_gib):
    rows = sorted(advice_on(memreport, data, case), key=lambda row: -int(row["peak_bytes"]))
    for row, floor in zip(rows, floors_gib, strict=True):
        assert row["advice"] in ("lower", "keep")
        assert int(row["advised_bytes"] or row["requested_bytes"]) >= floor * GIB


@pytest.mark.parametrize(
    "case, verdict",
    [("oom-with-low-peak", "raise"), ("sge-6.2u5-wrapped", "none")],
)
def test_no_cut_from_a_peak_that_is_only_a_floor(memreport, data, case, verdict):
    assert {row["advice"] for row in advice_on(memreport, data, case)} == {verdict}


def test_snakemake_advice_belongs_to_the_rule(memreport, data):
    rows = {row["workload"]: row for row in advice_on(memreport, data, "snakemake-rows")}
    assert set(rows) == {"map_reads", "index_bam"}
    mebibytes = int(rows["index_bam"]["advised_bytes"]) >> 20
    assert rows["index_bam"]["snippet"] == f"snakemake --set-resources index_bam:mem_mb={mebibytes}"


def test_the_report_shows_the_nextflow_block_and_where_new_jobs_start(memreport):
    jobs = history(
        ("nf-RNASEQ_STAR_(liver)", "", 64, 8, "COMPLETED"),
        ("nf-RNASEQ_STAR_(lung)", "", 64, 10, "COMPLETED"),
    )
    text = " ".join(memreport("--input", "-", stdin=jobs).stdout.split())
    assert "withName: 'RNASEQ.STAR' {" in text
    assert "memory = { 12.GB * task.attempt }" in text
    assert "For a new kind of job that you would give 30G or more, try a quarter less" in text


def test_limits_are_those_of_the_partition(memreport, tmp_path):
    config = tmp_path / "memreport.yaml"
    config.write_text(
        "limits: {step: 1G}\n"
        "partitions:\n"
        "  big: {default_mem_per_core: 8G}\n"
        "  capped: {max_mem_per_core: 5G}\n"
        "advice: {workload_patterns: ['^(fit)_'], catch_all_names: ['^portal$']}\n"
    )
    jobs = history(
        ("fit_liver", "small", 64, 1, "COMPLETED"),
        ("fit_lung", "small", 64, 5, "COMPLETED"),
        ("sort", "big", 64, 1, "COMPLETED"),
        ("call", "capped", 16, 1, "OUT_OF_MEMORY"),
        ("portal", "small", 64, 1, "COMPLETED"),
    )
    rows = memreport.rows("export", "--by", "workload", "-c", config, "-i", "-", stdin=jobs)
    assert {row["workload"]: row["directive"] for row in rows} == {
        "fit": "--mem-per-cpu=2G",
        "sort": "--mem-per-cpu=8G",
        "call": "--mem-per-cpu=5G",
        "portal": "",
    }


def test_a_bad_pattern_is_refused_with_its_line(memreport, tmp_path):
    config = tmp_path / "memreport.yaml"
    config.write_text("advice:\n  workload_patterns:\n    - fine\n    - '(open'\n")
    message = memreport("--config", config, "--input", "-", stdin=HEADER, status=1).stderr
    assert f"{config}:4: advice.workload_patterns: expected a regular expression" in message

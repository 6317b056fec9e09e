"""Every sacct case in tests/data/cases gives its expected.md."""

import pytest

MIB = 1 << 20
GIB = 1 << 30


class Case:
    def __init__(self, memreport, path):
        self.jobs = memreport.rows("export", "--input", path)
        workloads = memreport.rows("export", "--by", "workload", "--input", path)
        self.workloads = {row["workload"]: row for row in workloads}
        (self.total,) = memreport.rows("export", "--by", "cluster", "--input", path)

    def column(self, name):
        return [job[name] for job in self.jobs]

    def assert_scores(self, *percents):
        scores = [float(text) * 100 if text else None for text in self.column("efficiency")]
        assert scores == [p if p is None else pytest.approx(p, abs=0.3) for p in percents]

    def assert_total(self, gib_hours, percent):
        assert float(self.total["requested_gib_hours"]) == pytest.approx(gib_hours, abs=0.1)
        assert float(self.total["efficiency"]) * 100 == pytest.approx(percent, abs=0.3)

    def outcome(self, workload):
        """The memory that a job has after following the advice."""
        row = self.workloads[workload]
        return int(row["advised_bytes"] or row["requested_bytes"])


@pytest.fixture
def case(memreport, data):
    return lambda name: Case(memreport, data / "cases" / name / "sacct.txt")


def test_array_whole_job_request(case):
    array = case("array-whole-job-request")
    array.assert_scores(50, 60, 55, 85)
    array.assert_total(40, 62.5)
    assert set(array.column("requested_bytes")) == {str(10 * GIB)}
    assert 8.5 * GIB <= array.outcome("call_variants") <= 10 * GIB


def test_missing_peak_and_terabytes(case):
    large = case("missing-peak-and-terabytes")
    large.assert_scores(50, None, None)
    large.assert_total(2176, 50)
    assert large.column("peak_bytes")[1:] == ["", ""]
    assert large.column("peak_quality") == ["measured", "unmeasured", "unmeasured"]
    assert large.workloads["not_gathered"]["advice"] == large.workloads["blink"]["advice"] == "none"


def test_multinode_sequential_steps(case):
    steps = case("multinode-sequential-steps")
    steps.assert_scores(37.5)
    steps.assert_total(192, 37.5)
    assert steps.outcome("relax") >= 2 * 10 * GIB


@pytest.mark.parametrize(("cores", "gib"), [(8, 10), (12, 15), (4, 18), (64, 18)])
def test_the_size_of_a_node_bounds_the_busiest(memreport, data, tmp_path, cores, gib):
    (tmp_path / "site.yaml").write_text(f"limits: {{node_cores: {cores}}}")
    path = data / "cases" / "multinode-sequential-steps" / "sacct.txt"
    (job,) = memreport.rows("export", "--input", path, "--config", tmp_path / "site.yaml")
    assert int(job["node_peak_bytes"]) == pytest.approx(gib * GIB, rel=0.001)


def test_old_reqmem_suffixes(case, memreport, data, tmp_path):
    old = case("old-reqmem-suffixes")
    old.assert_scores(25, 50.1, 75)
    assert old.column("requested_bytes") == [str(8000 * MIB), str(3 * GIB), str(16 * GIB)]
    assert old.column("request_scope") == ["core", "node", "node"]

    text = (data / "cases" / "old-reqmem-suffixes" / "sacct.txt").read_text()
    rows = [line.split("|") for line in text.splitlines()]
    index = rows[0].index("AllocTRES")
    path = tmp_path / "sacct.txt"
    path.write_text("".join("|".join(row[:index] + row[index + 1 :]) + "\n" for row in rows))
    bare = Case(memreport, path)
    assert [job | {"gpus": "0"} for job in bare.jobs] == old.jobs
    assert bare.workloads == old.workloads


def test_oom_with_low_peak(case):
    killed = case("oom-with-low-peak")
    killed.assert_scores(18.8, None, None)
    assert killed.column("state") == ["COMPLETED", "OUT_OF_MEMORY", "OUT_OF_MEMORY"]
    assert float(killed.total["efficiency"]) == pytest.approx(0.188, abs=0.003)
    assert killed.outcome("assemble") > 32 * GIB and killed.outcome("polish") > 32 * GIB


def test_pipe_in_job_name(case):
    piped = case("pipe-in-job-name")
    piped.assert_scores(25, 12.5, 75)
    assert piped.column("job_name") == ["zcat reads.fq.gz | wc -l", "sort|uniq|head", "plain"]
    assert piped.column("user") == ["alice"] * 3


def test_requeued_attempts(case):
    attempts = case("requeued-attempts")
    attempts.assert_scores(37.5, 81.25, 25)
    attempts.assert_total(64, 45.3)
    assert attempts.outcome("anneal") >= 13 * GIB


def test_snakemake_rows(case):
    rules = case("snakemake-rows")
    rules.assert_scores(64.2, 1.8, 70.6, 2.1)
    assert rules.workloads.keys() == {"map_reads", "index_bam"}
    assert rules.outcome("map_reads") >= 22 * GIB
    assert 0.6 * GIB <= rules.outcome("index_bam") < 22 * GIB


def test_snakemake_rows_without_comments(memreport, data, tmp_path):
    lines = (data / "cases" / "snakemake-rows" / "sacct.txt").read_text().splitlines()
    (tmp_path / "sacct.txt").write_text("".join(line.rsplit("|", 1)[0] + "\n" for line in lines))
    rules = Case(memreport, tmp_path / "sacct.txt")
    (workload,) = rules.workloads
    assert rules.outcome(workload) >= 22 * GIB


def test_srun_many_tasks(case):
    tasks = case("srun-many-tasks")
    tasks.assert_scores(70, 66.7)
    assert tasks.outcome("even_ranks") >= 6 * 2.1 * GIB
    assert tasks.outcome("heavy_rank#") >= 6 * 2.0 * GIB


def test_zero_request(case):
    zero = case("zero-request")
    zero.assert_scores(None, 25, 50)
    zero.assert_total(200, 26)
    assert zero.column("requested_bytes") == ["", str(192 * GIB), str(8 * GIB)]
    assert int(zero.jobs[0]["peak_bytes"]) == pytest.approx(3 * GIB, rel=0.001)

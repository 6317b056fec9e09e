"""memreport backtest, on a history worked out by hand and on public traces."""

import gzip
import importlib.util
import random
import statistics

import pytest

GIB = 1 << 30
DAY = 86400
THURSDAY = 2876 * 7 * DAY  # weeks of Unix time start on one
HEADER = "job_id,user,job_name,submit,start,end,cores,requested_bytes,peak_bytes,state\n"
FIGURES = ("waste", "killed", "caused", "lost", "covered")


def job(number, submit, peak_gib, name="align", user="alice", state="COMPLETED"):
    """One core and 16 GiB for an hour."""
    start = THURSDAY + submit
    peak = peak_gib * GIB if peak_gib else ""
    return f"{number},{user},{name},{start},{start},{start + 3600},1,{16 * GIB},{peak},{state}\n"


def advice_by_job(memreport, text, *options):
    rows = memreport.rows("backtest", "--by", "job", "--input", "-", *options, stdin=text)
    return {int(row["job_id"]): int(row["advised_bytes"] or 0) for row in rows}


def scores(memreport, *options, **more):
    return {row["rule"]: row for row in memreport.json("backtest", *options, **more)}


def test_figures_worked_out_by_hand(memreport):
    # Job 2 gets 8G and fits. Job 3 gets 8G, dies, and runs again with its own 16G.
    text = HEADER + job(1, 0, 2) + job(2, 4000, 4) + job(3, 8000, 10) + job(4, 12000, None)
    result = scores(memreport, "--input", "-", stdin=text)
    assert result["own"]["waste_gib_hours"] == 14 + 12 + 6
    assert result["max*1.2"]["waste_gib_hours"] == pytest.approx(14 + (2.4 + 12) + (4.8 + 6))
    assert result["memreport"]["waste_gib_hours"] == 14 + 4 + (8 + 6)
    assert result["memreport"]["caused_jobs"] == 1
    assert result["memreport"]["lost_core_hours"] == 1

    shown = " ".join(memreport("backtest", "--input", "-", stdin=text).stdout.split())
    assert "memreport 100.0% 0 33.33% 33.33% 33.33% 67%" in shown
    assert "Not scored: 1 job" in shown


def test_a_job_sees_only_its_owners_runs_that_have_ended(memreport):
    text = HEADER + job(1, 0, 2) + job(2, 3600, 2) + job(3, 3601, 2) + job(4, 9000, 2, user="bob")
    assert advice_by_job(memreport, text) == {1: 0, 2: 0, 3: 8 * GIB, 4: 0}


def test_new_and_catch_all_jobs(memreport):
    text = HEADER + job(1, 0, 2) + job(2, 4000, 2, "sort") + job(3, 4000, 2, "bash")
    assert advice_by_job(memreport, text) == {1: 0, 2: 12 * GIB, 3: 0}


@pytest.mark.parametrize(
    "options, advised",
    [
        ([], {2, 3, 4}),
        (["--cadence", "nightly"], {3, 4}),
        (["--cadence", "weekly"], {4}),
        (["--lookback", "2"], {2, 3}),
        (["--since", THURSDAY + 5 * DAY], {4}),
    ],
)
def test_cadence_lookback_and_window(memreport, options, advised):
    submits = [0, 4000, DAY, 7 * DAY, 50 * DAY]
    text = HEADER + "".join(job(i + 1, submit, 2) for i, submit in enumerate(submits))
    advice = advice_by_job(memreport, text, *options)
    assert {number for number, size in advice.items() if size} == advised


@pytest.mark.parametrize("option", ["--by", "--cadence", "--lookback"])
def test_bad_options(memreport, option):
    assert f"{option}: expected" in memreport("backtest", option, "x", status=2).stderr


def test_nothing_to_score(memreport):
    shown = memreport("backtest", "--input", "-", stdin=HEADER + job(1, 0, None)).stdout
    assert "Found 1 job, but none has" in shown


@pytest.fixture(scope="module")
def traces(shared):
    return sorted((shared / "traces").glob("*.csv.gz"))


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("scorer", shared / "traces" / "backtest.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize("cadence", ["live", "nightly"])
def test_an_independent_scorer_agrees(memreport, traces, scorer, cadence):
    for trace in traces:
        advice = advice_by_job(memreport, trace.read_bytes(), "--cadence", cadence)
        jobs = scorer.load(trace)
        assert set(advice) == {each.id for each in jobs}
        rule = {"ours": lambda _, each, advice=advice: advice[each.id] or None}
        theirs = scorer.replay(jobs, 1, rule, 1.0)["ours"]
        ours = scores(memreport, "--input", trace, "--cadence", cadence)["memreport"]
        for figure in FIGURES:
            assert 100 * ours[figure] == pytest.approx(theirs[figure], abs=0.001), (trace, figure)


def test_the_advice_meets_its_targets(memreport, traces):
    results = [scores(memreport, "--input", trace) for trace in traces]

    def mean(rule, figure):
        return statistics.mean(result[rule][figure] for result in results)

    assert mean("memreport", "waste") <= 0.50
    assert mean("memreport", "caused") <= 0.006
    assert mean("memreport", "lost") <= min(0.019, mean("max*1.2", "lost"))


def test_neither_a_shorter_trace_nor_another_order_changes_advice(memreport, traces):
    for trace in traces:
        header, *lines = gzip.decompress(trace.read_bytes()).decode().splitlines(keepends=True)
        whole = advice_by_job(memreport, header + "".join(lines))
        first_half = lines[: len(lines) // 2]
        random.Random(1).shuffle(first_half)
        part = advice_by_job(memreport, header + "".join(first_half))
        assert part
        assert part == {number: whole[number] for number in part}

"""What `memreport archive` keeps, and how reports join it with the live source."""

import importlib.util
import random
import shutil
import subprocess
import time

import pytest
from archive_site import ALL_TIME, Site
from job_files import AWKWARD_NAMES, DAY, GIB, NEW_YEAR, job, random_jobs, write


@pytest.fixture
def site(memreport, tmp_path):
    return Site(memreport, tmp_path)


def test_jobs_outlive_the_source(site):
    site.hold([*random_jobs(300), job(1, job_name="caf\udce9"), job(2, job_name="=1\n")])
    whole = site.rows()
    assert "302 jobs: 302 new and 0 updated" in site.archive().stdout
    assert site.archived_rows() == site.rows() == whole

    files = [day.stat().st_ino for day in site.days()]
    assert "302 jobs: 0 new and 0 updated" in site.archive().stdout
    assert [day.stat().st_ino for day in site.days()] == files

    site.hold([])
    assert site.archive("--quiet").stdout == ""
    assert site.rows() == whole


def test_an_empty_report_points_to_the_archive(site):
    site.hold([job(1, user="root", start=0, end=NEW_YEAR + day * DAY) for day in (0, 9)])
    site.archive()
    site.hold([])
    why = site.export("--user", "root", "--since", "2026-01-01").stderr
    assert "The archive covers 1 Jan to 10 Jan 2025. Widen the window" in why


def test_files_are_named_by_the_utc_day_of_the_end(site):
    site.hold([job(1, start=0, end=NEW_YEAR - 1), job(2, start=0, end=NEW_YEAR)])
    site.archive(env={"TZ": "JST-9"})
    assert [day.name for day in site.days()] == ["2024-12-31.csv.gz", "2025-01-01.csv.gz"]


@pytest.mark.parametrize(
    "selection",
    [
        "--since 2025-01-10T13:00 --until 2025-02-20T05:00",
        "--since 2025-01-02 --user user3",
        "--since 2025-01-02 --account bio --partition big",
        "--since 2025-01-02 --cluster WEST",
        "--since 2025-01-02 --by month,user",
        "--since 2025-02-20 --by workload",
    ],
)
def test_a_selection_is_the_same_after_a_purge(site, selection):
    jobs = random_jobs(600)
    site.hold(jobs)
    expected = site.live_rows(*selection.split())
    site.archive()
    site.hold(jobs[::2])
    assert site.rows(*selection.split()) == expected != []


def test_one_job_is_found_and_said_to_be_archived(site, memreport):
    site.hold([job("70_1"), job("70_2", raw_id=72), job(71)])
    site.archive()
    site.hold([])
    assert "memreport's archive" in memreport("job", "72", "--config", site.config).stdout
    rows = memreport.rows("job", "70", "--format", "csv", "--config", site.config)
    assert [row["job_id"] for row in rows] == ["70_1", "70_2"]


@pytest.mark.parametrize("seed", range(4))
def test_nights_of_late_records_purges_and_missed_runs(site, seed):
    """Every job is whole in the source for 20 days from its arrival, and gone after 30."""
    dice = random.Random(seed)
    jobs = random_jobs(300, days=40, seed=seed)
    jobs += jobs[:20] + [each | {"peak_bytes": 3 * GIB} for each in jobs[20:40]]
    arrivals = [each["end"] + dice.choice([0, 0, 5, 60]) * DAY for each in jobs]
    arrivals[300:] = arrivals[:40]
    for night in range(NEW_YEAR, NEW_YEAR + 150 * DAY, 9 * DAY):
        ages = [(night - arrival) / DAY for arrival in arrivals]
        site.hold([each for each, age in zip(jobs, ages, strict=True) if age >= 0])
        expected = site.live_rows()
        held = [
            each | ({"peak_bytes": ""} if age > 20 else {})
            for each, age in zip(jobs, ages, strict=True)
            if 0 <= age < 30
        ]
        site.hold(dice.sample(held, len(held)))
        assert site.rows() == expected
        if night // DAY % 2 == seed % 2:
            site.archive()
            assert site.archived_rows() == expected


WHOLE = {"peak_bytes": 2 * GIB, "cpu_s": 100}


@pytest.mark.parametrize(
    ("whole", "lesser"),
    [
        (WHOLE, {"peak_bytes": "", "cpu_s": ""}),
        (WHOLE, WHOLE | {"peak_bytes": 2 * GIB - 1}),
        (WHOLE, WHOLE | {"cpu_s": 99}),
        (WHOLE, WHOLE | {"peak_low_bytes": GIB}),
        (WHOLE | {"state": "OUT_OF_MEMORY"}, WHOLE),
    ],
)
@pytest.mark.parametrize("whole_comes_late", [False, True])
def test_the_fuller_record_wins(site, whole, lesser, whole_comes_late):
    site.hold([job(1, **whole)])
    expected = site.live_rows()
    first, second = (lesser, whole) if whole_comes_late else (whole, lesser)
    site.hold([job(1, **first)])
    site.archive()
    site.hold([job(1, **second)])
    assert site.rows() == expected
    assert ("1 updated" if whole_comes_late else "figures of 1 job") in site.archive().stdout
    assert site.archived_rows() == expected


@pytest.mark.parametrize("qualities", [("partial", "measured"), ("measured", "partial")])
def test_a_purge_that_changes_no_figure_changes_no_trust(site, qualities):
    for quality in qualities:
        site.hold([job(1, peak_quality=quality)])
        site.archive()
    assert [row["peak_quality"] for row in site.rows()] == [qualities[0]]


def test_reused_ids_and_reruns_are_separate_jobs(site):
    runs = [job(5), job(5, start=NEW_YEAR), job(5, end=NEW_YEAR + 9000), job(5, cluster="west")]
    for run in runs:
        site.hold([run])
        site.archive()
    site.hold(runs)
    assert site.archived_rows() == site.rows() == site.live_rows()


def test_identical_grid_engine_lines_count_as_the_file_counts_them(site, data):
    lines = (data / "sge-8.1.9" / "accounting").read_text().splitlines(keepends=True)
    serial = next(line for line in lines if not line.startswith("#"))
    site.configure(f"gridengine: {{accounting: [{site.live}]}}")
    for copies in [1, 3, 3]:
        site.live.write_text("".join(lines + [serial] * copies))
        expected = site.live_rows()
        assert site.rows() == expected
        site.archive()
        assert site.archived_rows() == expected
    site.live.write_text(serial)
    assert site.rows() == expected


def test_a_change_of_configuration_takes_effect(site, data):
    shutil.copy(data / "sge-8.1.9" / "accounting", site.live)
    site.configure(f"gridengine: {{accounting: [{site.live}]}}")
    site.archive()
    site.configure(f"gridengine: {{accounting: [{site.live}], cluster: new, maxvmem: resident}}")
    expected = site.live_rows("--config", site.config)
    assert site.rows() == expected != site.archived_rows()
    site.archive()
    assert site.archived_rows() == expected


def test_old_files_can_be_added_twice(site, tmp_path):
    old = write(tmp_path / "old.csv", [job(1), job(2, end=""), job(3, job_name="x" * 400_000)])
    for _ in range(2):
        complaints = site.archive("--input", old).stderr
        assert "2: this job has no end time" in complaints
        assert "3: this job is past the limits" in complaints
        assert [row["job_id"] for row in site.rows()] == ["1"]


def test_a_large_source_is_read_whole_once_a_week(site):
    now = int(time.time())
    note = site.path / ".cache" / "full-read"
    site.archive()
    site.hold([job(days, start=0, end=now - days * DAY) for days in (1, 15, 100)])
    note.write_text(f"{now - 6 * DAY} 3000000\n")
    assert "2 new" in site.archive().stdout
    note.write_text(f"{now - 8 * DAY} 3000000\n")
    assert "1 new" in site.archive().stdout
    assert note.read_text().split()[1] == "3"


def test_more_jobs_than_are_held_in_memory(site):
    ends = [NEW_YEAR + number % 3 * DAY * (number % 60_000 < 9) for number in range(130_000)]
    lines = [f"{number},{end},1\n" for number, end in enumerate(ends)]
    site.live.write_text("job_id,end,peak_bytes\n" + "".join(lines[1000:]))
    site.archive()
    site.live.write_text("job_id,end,peak_bytes\n" + "".join(lines[:-1000]))
    assert "1,000 new and 0 updated" in site.archive().stdout
    ids = site.export(*ALL_TIME, "--columns", "job_id").stdout.split()[1:]
    assert sorted(map(int, ids)) == list(range(len(lines)))


def test_version_1_still_opens_whole(site, data):
    """The sample is frozen: never write it again."""
    shutil.copytree(data / "archive-v1", site.path, copy_function=shutil.copyfile)
    site.path.chmod(0o700)
    frozen = site.archived_rows()
    names = [name for name in frozen[0] if name != "workload"]

    def stored(rows):
        return sorted([row[name] for name in names] for row in rows)

    assert {row["scheduler"] for row in frozen} == {"slurm", "gridengine", ""}
    assert all(any(row[name] for row in frozen) for name in names)
    assert stored(site.rows()) == stored(frozen)
    site.hold([job(999, start=0, end=day.name[:10]) for day in site.days()])
    site.archive()
    assert stored(row for row in site.archived_rows() if row["job_id"] != "999") == stored(frozen)


def read_with_pandas(pandas, folder):
    jobs = pandas.concat(pandas.read_csv(day) for day in folder.glob("*.csv.gz"))
    return len(jobs), jobs.peak_bytes.sum()


def read_with_duckdb(duckdb, folder):
    days = f"read_csv('{folder}/*.csv.gz', union_by_name = true)"
    return duckdb.sql(f"SELECT count(*), sum(peak_bytes::BIGINT) FROM {days}").fetchone()


def read_with_r(folder):
    script = (
        'jobs <- do.call(rbind, lapply(Sys.glob("*.csv.gz"), read.csv));'
        'cat(nrow(jobs), sprintf("%.0f", sum(jobs$peak_bytes, na.rm = TRUE)))'
    )
    return tuple(map(int, subprocess.check_output(["Rscript", "-e", script], cwd=folder).split()))


@pytest.mark.parametrize("tool", ["pandas", "duckdb", "Rscript"])
def test_other_programs_read_it_as_it_is(site, tool):
    if not (shutil.which(tool) if tool == "Rscript" else importlib.util.find_spec(tool)):
        pytest.skip(f"needs {tool}")
    jobs = random_jobs(200) + [job(1, job_name=name) for name in [*AWKWARD_NAMES, "caf\udce9"]]
    site.hold(jobs)
    site.archive()
    if tool == "Rscript":
        found = read_with_r(site.path)
    else:
        read = {"pandas": read_with_pandas, "duckdb": read_with_duckdb}[tool]
        found = read(importlib.import_module(tool), site.path)
    assert found == (len(jobs), sum(each["peak_bytes"] or 0 for each in jobs))

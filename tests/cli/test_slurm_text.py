"""Saved sacct and sstat text, in the forms that people keep it."""

import csv
import io

import pytest
from slurm_sample import FOLDER, MIB, one

HEADER = "JobID|JobName|User|State|Start|End|NNodes|AllocCPUS|NTasks|ReqMem|MaxRSS"
TIMES = "2025-02-10T08:00:00|2025-02-10T09:00:00"
TABLE = f"""{HEADER}
7|fit|ann|COMPLETED|{TIMES}|1|2||4G|
7.batch|batch||COMPLETED|{TIMES}|1|2|1||10M
7.0|solve||COMPLETED|{TIMES}|1|2|2||500M
8|sort|ann|OUT_OF_MEMORY|{TIMES}|1|1||1G|
8.batch|batch||OUT_OF_MEMORY|{TIMES}|1|1|1||1000M
"""
ROWS = [line.split("|") for line in TABLE.splitlines()]


@pytest.fixture
def read(memreport):
    return lambda text, **options: memreport.rows("export", "--input", "-", stdin=text, **options)


@pytest.fixture
def said(memreport):
    return lambda text, status=0: memreport("export", "--input=-", stdin=text, status=status).stderr


def fixed(rows, **widths):
    """As sacct prints without -P."""
    sizes = [widths.get(name, 19) for name in rows[0]]

    def line(cells):
        cut = [c if len(c) <= n else c[: n - 1] + "+" for c, n in zip(cells, sizes, strict=True)]
        rest = [cell.rjust(size) for cell, size in zip(cut[1:], sizes[1:], strict=True)]
        return " ".join([cut[0].ljust(sizes[0]), *rest]) + " \n"

    return "".join(map(line, [rows[0], ["-" * size for size in sizes], *rows[1:]]))


def spreadsheet(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(ROWS)
    return text.getvalue()


def dropping(*names):
    kept = [i for i, name in enumerate(ROWS[0]) if name not in names]
    return "".join("|".join(row[i] for i in kept) + "\n" for row in ROWS)


FORMS = {
    "trailing separator": TABLE.replace("\n", "|\n"),
    "crlf and bom": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "cr": TABLE.replace("\n", "\r"),
    "no last newline": TABLE.rstrip(),
    "empty lines": TABLE.replace("\n", "\n\n"),
    "a prompt and a title": "Jobs of February\n[ann@login ~]$ sacct -P -o JobID,State\n" + TABLE,
    "lower case": TABLE.lower(),
    "padded": TABLE.replace("|", " | "),
    "another delimiter": TABLE.replace("|", "^|^"),
    "columns reversed": "".join("|".join(reversed(row)) + "\n" for row in ROWS),
    "seconds since 1970": TABLE.replace(TIMES, "1739174400|1739178000"),
    "dates respelt": TABLE.replace(TIMES, "10 Feb 2025 08:00|10 Feb 2025 09:00"),
    "two overlapping dumps": TABLE + TABLE,
    "commas": spreadsheet(),
    "quoted semicolons": spreadsheet(delimiter=";", quoting=csv.QUOTE_ALL),
    "tabs": spreadsheet(delimiter="\t"),
    "fixed width": fixed(ROWS),
    "fixed width, ids and states cut": fixed(ROWS, JobID=5, State=10),
    "fixed width, ends trimmed": "".join(line.rstrip() + "\n" for line in fixed(ROWS).split("\n")),
}


def test_the_clean_table(read):
    found = [(j["job_id"], j["state"], j["requested_bytes"], j["peak_bytes"]) for j in read(TABLE)]
    assert found == [
        ("7", "COMPLETED", str(4096 * MIB), str(1010 * MIB)),
        ("8", "OUT_OF_MEMORY", str(1024 * MIB), str(1000 * MIB)),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(read, said, form):
    assert read(FORMS[form]) == read(TABLE)
    assert said(FORMS[form]) == ""


@pytest.mark.parametrize("name", ["a|b", "|", "two\nlines", "a|b\n\nc|d", "x\n9"])
def test_names_keep_separators_and_newlines(read, said, name):
    text = TABLE.replace("|fit|", f"|{name}|")
    assert [job["job_name"] for job in read(text)] == [name, "sort"]
    assert said(text) == ""


def test_two_columns_of_free_text(read):
    text = TABLE.replace("\n", "|c|d\n").replace("MaxRSS|c|d", "MaxRSS|Comment")
    job = read(text.replace("|fit|", "|a|b|"))[0]
    assert (job["job_name"], job["user"], job["comment"]) == ("a|b", "ann", "c|d")


def test_times_are_local(read):
    assert read(TABLE, env={"TZ": "JST-9"})[0]["start"] == "2025-02-09T23:00:00Z"


def test_a_bad_step_is_located_and_leaves_its_job_partial(read, said):
    text = TABLE.replace("500M", "lots")
    assert read(text)[0]["peak_quality"] == "partial"
    assert 'input:4: cannot read "lots" as MaxRSS' in said(text)


def test_the_steps_of_a_bad_run_do_not_join_the_one_before(read):
    assert read(TABLE.replace("\n8", "\n7").replace("|1G|", "|?G|")) == read(TABLE)[:1]


def test_a_stray_line_costs_only_itself(read, said):
    text = TABLE.replace("7.0|", "garbage\n7.0|")
    assert read(text) == read(TABLE)
    assert "input:4: expected 11 fields, found 1" in said(text)


@pytest.mark.parametrize("missing", [2, 30])
def test_a_half_written_last_line_is_ignored(read, said, missing):
    text = TABLE[: TABLE.index("\n8|")][:-missing]
    (job,) = read(text)
    assert (int(job["peak_bytes"]), job["peak_quality"]) == (10 * MIB, "partial")
    assert "skipped" not in said(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (dropping("MaxRSS"), "lacks the column MaxRSS; save it with: sacct -P"),
        (dropping("ReqMem", "State"), "lacks the columns State, ReqMem"),
        (dropping("End"), "lacks the column Elapsed"),
        (dropping("JobID"), "lacks the column JobID"),
        (dropping("AllocCPUS").replace("4G", "2Gc"), "lacks the column AllocCPUS"),
        (
            fixed([["JobID", "JobName", "State", "ExitCode"], ["7", "fit", "FAILED", "1:0"]]),
            "lacks the columns Elapsed, ReqMem, MaxRSS",
        ),
        (fixed([ROWS[0], ["12345678_100", *ROWS[1][1:]]], JobID=11), ":3: JobID is cut short"),
        (fixed([*ROWS[:2], [*ROWS[2][:-1], "1234567K"]], MaxRSS=6), ":4: MaxRSS is cut short"),
        (fixed(ROWS).replace("-", " ", 11 * 19), "line of dashes"),
        (TABLE.split("\n", 1)[1], "no header line"),
        (TABLE.replace("2025-02-10T", "10/02/2025 "), "write dates as"),
        ("JobID|MaxRSS\nsstat: error: No steps running for job 7\n", "No steps running"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_is_named(said, text, cause):
    assert cause in said(text, status=1)


def test_assumptions_are_stated(read, said):
    assert read(dropping("NTasks")) == read(TABLE)
    assert "NTasks" in said(dropping("NTasks"))
    assert "no JobName" in said(dropping("JobName"))
    assert "without -X" in said(
        "".join(f"{line}\n" for line in TABLE.split("\n") if "." not in line)
    )
    long_name = [ROWS[0], ["7", "a_very_long_name", *ROWS[1][2:]], *ROWS[2:]]
    assert "cut JobName short" in said(fixed(long_name, JobName=10))


def test_the_public_dump_without_a_header(memreport, shared):
    path = shared / "traces" / "raw" / "sacct-aws-2022.txt"
    assert "no header line" in memreport("export", "--input", path, status=1).stderr


def test_old_versions_put_a_lone_step_on_the_row_of_its_job(read):
    (job,) = read(f"{HEADER}\n7|fit|ann|COMPLETED|{TIMES}|1|2|2|1Gc|300M\n")
    assert (int(job["requested_bytes"]), int(job["peak_bytes"])) == (2048 * MIB, 600 * MIB)


def test_the_limit_on_steps(said):
    head = "JobID|State|ElapsedRaw|ReqMem|MaxRSS\n7|FAILED|1|1G|\n"
    assert "job 7 has more than the limit" in said(head + "7.0||||\n" * 1_000_001, status=1)


def test_the_limit_on_running_steps(said):
    steps = "".join(f"7.{number}|1K\n" for number in range(1_000_001))
    assert "job 7 has more than the limit" in said("JobID|MaxRSS\n" + steps, status=1)


@pytest.mark.parametrize(
    ("state", "code", "peak", "quality"),
    [
        ("CANCELLED by 0", "0:9", "200M", "killed"),
        ("CANCELLED by 0", "00:09:00", "200M", "killed"),
        ("FAILED", "9:0", "200M", "killed"),
        ("FAILED", "09:00:00", "200M", "killed"),
        ("FAILED", "137:0", "200M", "killed"),
        ("FAILED", "137:0", "20M", "measured"),
        ("FAILED", "1:0", "200M", "measured"),
        ("FAILED", "", "200M", "measured"),
        ("CANCELLED by 0", "0:15", "200M", "measured"),
    ],
)
def test_a_kill_without_cgroups_is_read_from_the_exit_code(read, state, code, peak, quality):
    (job,) = read(f"""{HEADER}|ExitCode
7|fit|ann|FAILED|{TIMES}|1|1||50M||{code}
7.batch|batch||{state}|{TIMES}|1|1|1||{peak}|{code}
""")
    assert job["peak_quality"] == quality
    assert job["state"] == ("OUT_OF_MEMORY" if quality == "killed" else "FAILED")


def shown(memreport, job_id, *names):
    inputs = [f"--input={FOLDER / name}" for name in names]
    return " ".join(memreport("job", job_id, *inputs).stdout.split())


@pytest.mark.parametrize(
    ("job_id", "phrases"),
    [
        ("1021", ["381.2 MiB (step 0) = 395 MiB", "shows 2.354 GiB used", "MaxRSS 301.3 MiB"]),
        ("1014", ["(step 3) = 645.9 MiB", "seff from 24.11 shows 151.4 MiB"]),
        ("1027", ["The busiest held at most 365.2 MiB", "351M 434M n1"]),
        ("1058", ["Slurm killed step 0", "only 100 MiB"]),
        ("1060", ["its use is unknown", "seff shows about 0%"]),
        ("1082", ["--mem-per-cpu=300M", "x 8 CPUs", "asked for 1 CPU and got 8"]),
    ],
)
def test_the_arithmetic_is_explained(memreport, job_id, phrases):
    text = shown(memreport, job_id, "sacct.psv")
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_a_script_that_fails_with_its_killed_step_is_not_blamed(memreport):
    text = shown(memreport, "1059", "sacct.psv")
    assert "Slurm killed step 0" in text and text.count("Slurm killed") == 1


def test_a_step_that_the_time_limit_ended_is_not_blamed_for_an_earlier_kill(memreport):
    text = f"""{HEADER}|ExitCode
7|fit|ann|TIMEOUT|{TIMES}|1|2||100M||0:0
7.0|first||CANCELLED|{TIMES}|1|2|1||200M|0:9
7.1|second||CANCELLED|{TIMES}|1|2|2||60M|0:9
"""
    lines = memreport("job", 7, "--input=-", stdin=text).stdout.splitlines()
    steps = [line.split()[-1] for line in lines if line.startswith(("0 first", "1 second"))]
    assert steps == ["OUT_OF_MEMORY", "CANCELLED"]


def test_a_running_job_without_sstat_has_no_cpu_time(memreport):
    (job,) = memreport.rows("job", "1083", "--format=csv", "--input", FOLDER / "sacct.psv")
    assert (job["cpu_s"], job["peak_quality"]) == ("", "partial")


def test_seff_is_not_mentioned_where_it_is_right(memreport):
    assert "seff" not in shown(memreport, "1003", "sacct.psv")


@pytest.mark.parametrize("names", [["sstat.txt"], ["sstat.txt", "sacct.psv"]])
def test_saved_sstat_text_measures_a_running_job(memreport, names):
    inputs = [f"--input={FOLDER / name}" for name in names]
    jobs = memreport.rows("job", "1083", "--format=csv", *inputs)
    job = one(jobs, "1083", "hpc-east" if len(names) > 1 else "")
    assert (job["state"], int(job["peak_bytes"])) == ("RUNNING", 1683456 + 66441216 + 265109504)
    assert job["requested_bytes"] == (str(1500 * MIB) if len(names) > 1 else "")
    assert "181M 253M n1" in shown(memreport, "1083", *names)

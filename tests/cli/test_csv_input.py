"""The job CSV as a source, in the forms that people and spreadsheets save it."""

import gzip

import pytest

HEADER = "job_id,user,job_name,start,end,cores,requested_bytes,peak_bytes,state\n"
FIRST = "1,alice,align,1739174400,1739178000,4,17179869184,1073741824,COMPLETED\n"
SECOND = "2,bob,sort,1739433600,1739437200,1,2147483648,,OUT_OF_MEMORY\n"
CLEAN = HEADER + FIRST + SECOND


def with_times(*times):
    text = CLEAN
    for old, new in zip(
        ["1739174400", "1739178000", "1739433600", "1739437200"], times, strict=False
    ):
        text = text.replace(old, new)
    return text


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


SAVED_FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " , "),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "title": 'sep=,\nJobs, 5" of them,,\n"February\n\n' + CLEAN,
    "empty rows": HEADER + "\n,,,,,,,,\n" + FIRST + "  \n" + SECOND + "\n\n",
    "header case": HEADER.replace("_", " ").title() + FIRST + SECOND,
    "word case": CLEAN.replace("COMPLETED", "Completed").replace("OUT_OF_MEMORY", "out of memory"),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "empty columns": each_line(lambda line: "," + line + ",,"),
    "joined": HEADER + FIRST + "\ufeff" + (HEADER + SECOND),
    "missing value": CLEAN.replace(",,", ",NA,"),
    "floats": CLEAN.replace("1073741824", "1073741824.0").replace(",4,", ",4.0,"),
    "thousands": CLEAN.replace("17179869184", '"17,179,869,184"'),
    "units": CLEAN.replace("17179869184", "16G"),
    "iso": with_times("2025-02-10T08:00:00Z", "2025-02-10 10:00+01:00", "2025-02-13 08:00:00"),
    "day first": with_times("10/02/2025 08:00", "10/02/2025 09:00", "13/02/2025 08:00"),
    "month first": with_times("2/10/25 8:00 AM", "2/10/25 9:00 AM", "2/13/25 8:00 AM"),
}


def read(memreport, text, **options):
    return memreport("export", "--input", "-", stdin=text, **options)


def test_the_clean_file(memreport):
    first, second = memreport.rows("export", "--input", "-", stdin=gzip.compress(CLEAN.encode()))
    assert (first["start"], first["elapsed_s"]) == ("2025-02-10T08:00:00Z", "3600")
    assert (first["efficiency"], first["nodes"]) == ("0.062500", "")
    assert (second["peak_bytes"], second["peak_quality"]) == ("", "killed")


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_saved_form_gives_the_clean_result(memreport, form):
    done = read(memreport, SAVED_FORMS[form], env={"TZ": "EST5"})
    assert done.stdout == read(memreport, CLEAN).stdout
    assert "skipped" not in done.stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (with_times("02/03/2025 08:00"), ":2: start: expected a date such as 2026-01-31, as day"),
        (CLEAN.replace(",", ";").replace(";4;", ";1.024;"), ":2: cores: expected plain digits"),
        (CLEAN.replace("align", '"align'), ":2: a quote opens here and is not closed"),
        (CLEAN.replace("align", '"align').replace("sort", '"sort"'), ":2: a quote opens here"),
        (CLEAN.replace("cores", "Peak Bytes"), ":1: the column peak_bytes stands twice"),
        (CLEAN.replace("_bytes", "_mb"), "neither requested_bytes nor peak_bytes"),
        (HEADER + FIRST.replace("COMPLETED", "DONE"), ":2: state: expected one of"),
        (HEADER + '1,a,"' + "x\n" * 600_000, ":2: the row is longer than the limit of 1 MiB"),
    ],
    ids=range(8),
)
def test_a_fault_of_the_whole_file_is_named(memreport, text, complaint):
    done = read(memreport, text, status=1)
    assert complaint in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("key", ["user", "workload", "month"])
def test_totals_are_not_taken_for_jobs(memreport, key):
    totals = memreport("export", "--by", key, "--input", "-", stdin=CLEAN).stdout
    assert "totals, not jobs" in read(memreport, totals, status=1).stderr


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("3,carol,x,1,2\n", "expected 9 fields, found 5"),
        (FIRST.replace("align", "a,b"), "expected 9 fields, found 10"),
        (FIRST.replace(",4,", ",-4,"), "cores: expected a whole number"),
        (FIRST.replace("1739174400", "1.74E+09"), "start: expected a time"),
        ("Total,,,,,5,19327352832,1073741824,\n", "a row of totals or units"),
        (",,,-,-,-,,,\n", "a row of totals or units"),
    ],
)
def test_a_bad_row_is_skipped_and_located(memreport, row, complaint):
    good = HEADER + FIRST.replace("align", '"two\nlines"')
    done = read(memreport, good + row + SECOND)
    assert done.stdout == read(memreport, good + SECOND).stdout
    assert f"standard input:4: {complaint}" in done.stderr


def test_what_was_assumed_is_said(memreport):
    text = with_times("2025-02-10 08:00").replace("17179869184", "1.7E+10")
    done = read(memreport, text.replace("cores", "cpus"))
    assert ",17000000000," in done.stdout
    for words in ["dropped their last digits", "read as UTC", "ignored: cpus"]:
        assert words in done.stderr


def test_a_quote_within_a_name_is_text(memreport):
    rows = memreport.rows("export", "--input", "-", stdin=CLEAN.replace("align", '5" disk'))
    assert [row["job_name"] for row in rows] == ['5" disk', "sort"]


def test_every_row_of_the_traces_is_read(memreport, shared):
    for trace in (shared / "traces").glob("*.csv.gz"):
        done = memreport("export", "--columns", "job_id", "--input", trace)
        assert done.stdout.count("\n") == gzip.decompress(trace.read_bytes()).count(b"\n")
        assert done.stderr == ""


def test_overlapping_exports_count_each_run_once(memreport, tmp_path):
    rerun = FIRST.replace("1739178000", "1739179000")
    nameless = FIRST.replace("1,", ",", 1)
    (tmp_path / "a.csv").write_text(HEADER + FIRST + nameless)
    (tmp_path / "b.csv").write_text(HEADER + FIRST + nameless + rerun + SECOND + SECOND)
    rows = memreport.rows("export", "-i", tmp_path / "a.csv", "-i", tmp_path / "b.csv")
    assert [row["job_id"] for row in rows] == ["1", "", "", "1", "2", "2"]

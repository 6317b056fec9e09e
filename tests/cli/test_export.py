"""`memreport export`: keys, columns, formats, and where the rows go."""

import datetime
import os
import pathlib
import pty
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest
from job_files import AWKWARD_NAMES, DAY, GIB, HOUR, NEW_YEAR, as_csv, job, random_jobs, write

BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"
TOTALS = "jobs,measured_jobs,requested_gib_hours,used_gib_hours,efficiency"
SUMMED = ["jobs", "measured_jobs", "killed_jobs", "unrequested_jobs", "core_hours"] + [
    f"{name}_gib_hours" for name in ["requested", "used", "measured", "unused", "virtual"]
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write(tmp_path_factory.mktemp("site") / "jobs.csv", random_jobs(2000))


@pytest.fixture
def awkward(tmp_path):
    names = [*AWKWARD_NAMES, "''=1", "caf\udce9"]
    jobs = [job(i, job_name=name, user=name, comment=name) for i, name in enumerate(names)]
    return write(tmp_path / "awkward.csv", jobs)


def total(rows, name):
    return sum(float(row[name] or 0) for row in rows)


@pytest.mark.parametrize(
    ("key", "first"),
    [
        (
            "job",
            "cluster,job_id,user,account,partition,job_name,workload,state,submit,start,end,"
            "elapsed_s,cores,nodes,requested_bytes,peak_bytes,peak_low_bytes,node_peak_bytes,"
            "peak_kind,peak_quality,mean_bytes,efficiency",
        ),
        (
            "workload",
            "cluster,user,workload,cores,jobs,requested_bytes,peak_bytes,efficiency,advice,"
            "advised_bytes,mem_per_core_bytes,directive,reason",
        ),
        ("user", f"user,{TOTALS}"),
        ("Month, partition", f"month,partition,{TOTALS}"),
    ],
)
def test_the_first_columns_are_fixed(memreport, site, key, first):
    assert memreport("export", "--by", key, "--input", site).stdout.startswith(first + ",")


@pytest.mark.parametrize(
    "key",
    [
        "workload",
        "user",
        "account",
        "partition",
        "cluster",
        "qos",
        "state",
        "day",
        "month",
        "month,partition",
        "day,month,user",
        "workload,month",
    ],
)
def test_every_roll_up_sums_to_the_jobs(memreport, site, key):
    window = ["--input", site, "--since", "2025-01-20", "--until", "2025-03-02"]
    jobs = memreport.rows("export", *window, env={"TZ": BERLIN})
    scored = [each for each in jobs if each["efficiency"]]

    def gib_hours(chosen, size):
        return sum(size(each) * int(each["elapsed_s"]) for each in chosen) / GIB / HOUR

    def asked(each):
        return int(each["requested_bytes"] or 0)

    def peak(each):
        return int(each["peak_bytes"])

    expected = [
        len(jobs),
        sum(each["peak_quality"] in ("measured", "bounded", "at_limit") for each in jobs),
        sum(each["state"] == "OUT_OF_MEMORY" for each in jobs),
        sum(not asked(each) for each in jobs),
        gib_hours(jobs, lambda each: int(each["cores"]) * GIB),
        gib_hours(jobs, asked),
        gib_hours(scored, peak),
        gib_hours(scored, asked),
        gib_hours(scored, lambda each: max(asked(each) - peak(each), 0)),
        gib_hours([each for each in scored if each["peak_kind"] == "virtual"], peak),
    ]
    rows = memreport.rows("export", "--by", key, *window, env={"TZ": BERLIN})
    assert min(expected) > 0
    assert [total(rows, name) for name in SUMMED] == pytest.approx(expected, abs=1e-3)


def split(memreport, key, zone="UTC", **times):
    text = as_csv([job(1, cores=1, **times)])
    rows = memreport.rows("export", "--by", key, "--input", "-", stdin=text, env={"TZ": zone})
    return [(row[key], int(row["jobs"]), float(row["core_hours"])) for row in rows]


def test_days_follow_the_change_of_clocks(memreport):
    times = {"start": "2025-03-29T22:00+01:00", "end": "2025-04-01T03:00+02:00"}
    assert split(memreport, "day", BERLIN, **times) == [
        ("2025-03-29", 0, 2),
        ("2025-03-30", 0, 23),
        ("2025-03-31", 0, 24),
        ("2025-04-01", 1, 3),
    ]
    assert split(memreport, "month", BERLIN, **times) == [("2025-03", 0, 49), ("2025-04", 1, 3)]


def test_time_is_shared_without_all_the_times(memreport):
    halves = [("2024-12-31", 0, 1), ("2025-01-01", 1, 1)]
    suspended = {"start": NEW_YEAR - 9 * HOUR, "end": NEW_YEAR + 9 * HOUR}
    assert split(memreport, "day", elapsed_s=2 * HOUR, **suspended) == halves
    assert split(memreport, "day", elapsed_s=2 * HOUR, start="", end=NEW_YEAR + HOUR) == halves
    assert split(memreport, "day", elapsed_s=2 * HOUR, start=NEW_YEAR - HOUR, end="") == halves
    assert split(memreport, "day", elapsed_s=2 * HOUR, start="", end="") == [("", 1, 2)]


def test_an_impossible_run_time_makes_one_row(memreport):
    assert split(memreport, "day", start=0, end="9999-01-01", elapsed_s=HOUR) == [
        ("9999-01-01", 1, 1)
    ]


def test_unknown_totals_are_empty_not_zero(memreport):
    text = as_csv([job(1, requested_bytes="", peak_bytes="", cores="")])
    (row,) = memreport.rows("export", "--by", "user", "--input", "-", stdin=text)
    assert [name for name in SUMMED if not row[name]] == SUMMED[4:]


def test_the_directive_is_ready_to_paste(memreport):
    text = as_csv([job(i) for i in range(50)])
    (row,) = memreport.rows("export", "--by", "workload", "--input", "-", stdin=text)
    assert row["advice"] == "lower"
    assert re.fullmatch(r"--mem-per-cpu=\d+[MG]", row["directive"])


@pytest.mark.parametrize("key", ["job", "workload", "day,user"])
def test_json_has_the_same_values(memreport, site, key):
    rows = memreport.rows("export", "--by", key, "--input", site)
    records = memreport.json("export", "--by", key, "--input", site)
    spell = {type(None): lambda _: "", float: "{:.6f}".format, bool: lambda flag: str(flag).lower()}
    assert rows == [
        {name: spell.get(type(value), str)(value) for name, value in record.items()}
        for record in records
    ]


def test_columns_can_be_chosen(memreport):
    done = memreport("export", "--columns", "Workload, job_id", "-i", "-", stdin=as_csv([job(7)]))
    assert done.stdout == "workload,job_id\nalign,7\n"


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--by=week", 'day, month; found "week"'),
        ("--by=", 'found ""'),
        ("--by=job,user", "job cannot be combined"),
        ("--by=user,user", "user stands twice"),
        ("--columns=jobs", '"jobs" is not among those of --list-columns'),
        ("--by=user --columns=jobs,JOBS", "jobs stands twice"),
    ],
)
def test_wrong_usage(memreport, site, words, complaint):
    assert complaint in memreport("export", "--input", site, *words.split(), status=2).stderr


@pytest.mark.parametrize(
    ("heading", "key"),
    [
        ("Job columns", "job"),
        ("Workload columns", "workload"),
        ("Columns of totals", "workload,user,account,partition,cluster,qos,state,day,month"),
    ],
)
def test_the_manual_has_every_column_in_order(memreport, heading, key):
    listed = memreport("export", "--by", key, "--list-columns").stdout
    manual = (pathlib.Path(__file__).parents[2] / "doc" / "csv.md").read_text()
    section = manual.split(f"## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    assert re.findall(r"`(\w+)`", " ".join(cells)) == re.findall(r"^\w+", listed, re.MULTILINE)


def test_an_export_reads_back_to_the_same_bytes(memreport, data, awkward):
    slurm = data / "slurm-22.05" / "sacct.psv"
    for source in [awkward, data / "sge-8.1.9" / "accounting", slurm]:
        first = memreport("export", "--input", source).stdout
        again = memreport("export", "--input", "-", stdin=first)
        assert (again.stdout, again.stderr) == (first, "")


def test_guarded_text_is_restored(memreport, awkward):
    first = memreport("export", "--input", awkward).stdout
    names = [record["job_name"] for record in memreport.json("export", "-i", "-", stdin=first)]
    assert names == [*AWKWARD_NAMES, "'=1", "caf\ufffd"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_evaluates_no_cell(memreport, awkward, tmp_path):
    for key in ["job", "workload", "user"]:
        memreport("export", "--by", key, "--input", awkward, "--output", tmp_path / f"{key}.csv")
    # Split at commas, semicolons and tabs, trim spaces, and evaluate formulas.
    options = "CSV:44/59/9,34,76,1,,0,false,true,false,false,true,0,true"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", f"--infilter={options}", "--convert-to", "fods"]
    subprocess.run([*command, *tmp_path.glob("*.csv")], cwd=tmp_path, check=True, timeout=300)
    formulas = {path.stem: "table:formula" in path.read_text() for path in tmp_path.glob("*.fods")}
    assert formulas == {"awkward": True, "job": False, "workload": False, "user": False}


def on_terminal(memreport, *words):
    ours, theirs = pty.openpty()
    command = [memreport.path, "export", *words]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=memreport.environment()):
        os.close(theirs)
        shown = b""
        try:
            while block := os.read(ours, 65536):
                shown += block
        except OSError:  # how a terminal says that its last writer has gone
            pass
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize("form", ["csv", "json"])
def test_a_terminal_gets_no_control_bytes(memreport, tmp_path, form):
    path = write(tmp_path / "jobs.csv", [job(1, job_name="a\x1b[2J\x07\x9b\u202e\rb")])
    shown = on_terminal(memreport, "--input", path, "--format", form)
    assert "[2J" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_default_window_is_stated_on_a_terminal(memreport, tmp_path):
    now = int(time.time())
    write(tmp_path / "jobs.csv", [job(days, start=0, end=now - days * DAY) for days in (29, 31)])
    config = tmp_path / "site.yaml"
    config.write_text(f"state_dir: {tmp_path}\nfiles: [{tmp_path}/jobs.csv]\n")
    words = ["--config", config, "--columns", "job_id"]
    assert on_terminal(memreport, *words).startswith("job_id\n29\nmemreport: these are the last 30")
    assert on_terminal(memreport, *words, "--days", "40") == "job_id\n29\n31\n"
    assert memreport("export", *words).stderr == ""


@pytest.mark.parametrize("key", ["job", "workload", "month"])
def test_an_empty_result_is_explained_beside_the_header(memreport, site, key):
    words = ["export", "--by", key, "--input", site, "--since", datetime.date(2026, 1, 1)]
    done = memreport(*words)
    assert done.stdout.count("\n") == 1
    assert "No jobs ended since 1 Jan 2026" in done.stderr
    assert memreport.json(*words) == []


def test_a_failed_export_leaves_the_old_file(memreport, site, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    target = tmp_path / "out.csv"
    target.write_text("old")
    words = ["export", "--input", site, "--output", target]
    assert f"cannot write {target}" in memreport(*words, status=1, preexec_fn=fill_disk).stderr
    memreport(*words, "--input", tmp_path / "absent", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    memreport(*words)
    assert target.read_text().count("\n") == 2001


@pytest.mark.parametrize("disposition", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_stops_the_export(memreport, site, disposition):
    with subprocess.Popen(
        [memreport.path, "export", "--input", site],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=memreport.environment(),
        preexec_fn=lambda: signal.signal(signal.SIGPIPE, disposition),
    ) as export:
        export.stdout.readline()
        export.stdout.close()
        outcome = (export.stderr.read(), export.wait())
    told = (b"memreport: cannot write standard output: Broken pipe\n", 1)
    assert outcome == ((b"", -signal.SIGPIPE) if disposition == signal.SIG_DFL else told)

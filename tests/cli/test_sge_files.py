"""Grid Engine files as they are found: compressed, damaged, half written or saved elsewhere."""

import gzip
import json
import shutil
import subprocess

import pytest
from sge_records import GIB, header, jsonl, record, write_config

GOOD = header() + "".join(record(job_number=number) for number in range(1, 2000))


def ids(done):
    return [line.split(",")[1] for line in done.stdout.splitlines()[1:]]


@pytest.mark.parametrize("program", ["gzip", "xz", "zstd", "bzip2"])
def test_compressed_files_whole_and_cut(memreport, tmp_path, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    packed = subprocess.run([program], input=GOOD.encode(), capture_output=True, check=True).stdout
    path = tmp_path / "accounting.0"
    path.write_bytes(packed)
    assert len(ids(memreport("export", "--input", path))) == 1999
    path.write_bytes(packed[:-20])
    done = memreport("--all-users", "--input", path, status=1)
    assert done.stdout == ""
    assert done.stderr.count("\n") == 1 and "accounting.0" in done.stderr


def test_a_corrupt_gzip_gives_no_report(memreport, tmp_path):
    packed = bytearray(gzip.compress(GOOD.encode()))
    packed[-6] ^= 1
    (tmp_path / "a.gz").write_bytes(packed)
    done = memreport("--all-users", "--input", tmp_path / "a.gz", status=1)
    assert (done.stdout, done.stderr) == (
        "",
        f"memreport: {tmp_path}/a.gz: the gzip data is corrupt\n",
    )


def test_globs_in_the_configuration(memreport, tmp_path):
    (tmp_path / "accounting").write_text(record(job_number=2))
    (tmp_path / "accounting.0.gz").write_bytes(gzip.compress(record().encode()))
    (tmp_path / "accounting.1").write_text(header())
    config = write_config(tmp_path, "{accounting: [accounting, 'accounting*']}")
    assert ids(memreport("export", "--config", config, "--since", "2025-01-01")) == ["2", "1"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rubbish\n", "expected 43 or more fields, found 1"),
        (record()[:60] + "\n", "expected 43 or more fields, found 11"),
        (record(end_time="soon"), 'end_time, found "soon"'),
        (record(slots=-1), 'slots, found "-1"'),
        (record(maxvmem="1e99"), 'maxvmem, found "1e99"'),
        (record(cpu="nan"), 'cpu, found "nan"'),
        (record()[:-30] + record(), "after the category"),
        (jsonl()[:-9] + "\n", "not one whole JSON object"),
        (jsonl()[:-1] + jsonl(), "not one whole JSON object"),
        (jsonl(maxvmem="much"), "maxvmem"),
        (jsonl(slots=1e30), "slots"),
        ('{"job_number":' + "[" * 100000 + "\n", "nested deeper than the limit of 16"),
    ],
    ids=range(12),
)
def test_a_malformed_line_is_skipped_counted_and_located(memreport, line, cause):
    done = memreport("export", "--input", "-", stdin=GOOD + line + record(job_number=7000))
    assert len(ids(done)) == 2000
    assert "1 " in done.stderr and "standard input:2004: " in done.stderr and cause in done.stderr


@pytest.mark.parametrize("form", [record, jsonl])
def test_a_half_written_last_line_is_ignored(memreport, form):
    last = form(job_number=2)
    for length in (1, 50, last.index(str(GIB)) + 4, len(last) - 2):
        done = memreport("export", "--input", "-", stdin=header() + form() + last[:length])
        assert (ids(done), done.stderr) == (["1"], "")


def test_a_last_line_that_only_lacks_its_newline(memreport):
    done = memreport("export", "--input", "-", stdin=header() + record()[:-1])
    assert not ids(done) and "has no newline" in done.stderr
    assert ids(memreport("export", "--input", "-", stdin=jsonl()[:-1])) == ["1"]


def test_a_line_over_the_limit_is_refused(memreport):
    done = memreport("--all-users", "--input", "-", stdin=GOOD + "x" * (9 << 20), status=1)
    assert "standard input:2004: the line is longer than the limit of 1 MiB" in done.stderr


@pytest.mark.parametrize("name", ["accounting", "qacct-j.txt"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\n\n" + text.replace("\n", "\n\n"),
        lambda text: "  " + text.replace("\n", "  \n  "),
        lambda text: "$ cat jobs\n" + text,
    ],
)
def test_files_as_people_save_them(memreport, data, tmp_path, name, change):
    clean = data / "sge-8.1.9" / name
    (tmp_path / name).write_bytes(change(clean.read_text()).encode())
    assert memreport.rows("export", "--input", tmp_path / name) == memreport.rows(
        "export", "--input", clean
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GOOD.replace("\n", "\r"), "carriage return alone"),
        (json.dumps(json.loads(jsonl()), indent=2), "one JSON object on each line"),
        (f"[{jsonl()}]", "one JSON object on each line"),
    ],
    ids=range(3),
)
def test_a_reshaped_file_is_refused_with_the_cause(memreport, text, cause):
    assert cause in memreport("export", "--input", "-", stdin=text, status=1).stderr


def test_json_in_any_layout_gives_the_same_job(memreport):
    compact = jsonl(owner='jo"sé', job_name='a":{,"end_time":1,')
    loose = json.dumps(dict(reversed(json.loads(compact).items())), ensure_ascii=False) + "\n"
    selection = ["--user", 'jo"sé', "--since", "2025-02-10"]
    first, second = memreport.rows("export", "--input", "-", *selection, stdin=compact + loose)
    assert first == second and first["job_name"] == 'a":{,"end_time":1,'


def test_qacct_text_that_is_cut_short_or_garbled(memreport, data):
    text = (data / "sge-8.1.9" / "qacct-j.txt").read_text()
    text = text[: text.index("maxvmem", 3000)].replace("400.750MB", "lots")
    done = memreport("export", "--input", "-", stdin=text)
    assert ids(done) == ["9999981"]
    assert "standard input:2: cannot read the record's maxvmem" in done.stderr
    assert "the record has no maxvmem line" in done.stderr


def test_complexes_that_are_something_else(memreport, tmp_path):
    (tmp_path / "sc").write_text("hello\n")
    done = memreport("--input", "-", "--sge-complexes", tmp_path / "sc", stdin=GOOD, status=1)
    assert "sc is not the output of qconf -sc" in done.stderr

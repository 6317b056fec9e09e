"""More workloads than are held in memory: the commands still agree, and lose nothing."""

import email
import email.policy
import json

import pytest

NIGHT = 1_767_578_400
GIB = 1 << 30
ONE_OFFS = 90_000
HEADER = "job_id,user,job_name,submit,start,end,cores,nodes,requested_bytes,peak_bytes,state\n"
WEEK = ["--days", 7, "--until", NIGHT]


def row(number, user, name, request, peak, state="COMPLETED", hours=1, cores=1, ago=90_000):
    end = NIGHT - ago + number % 1000
    start = end - hours * 3600
    return f"{number},{user},{name},{start},{start},{end},{cores},1,{request},{peak},{state}\n"


def word(number):
    return "".join(chr(ord("g") + number // 20**place % 20) for place in range(4))


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """What matters comes last, when there is no room left."""
    rows = [row(n + 100, "ann" if n % 2 else "bob", word(n), 4 * GIB, GIB) for n in range(ONE_OFFS)]
    rows += [row(n, "ann", "assemble", 400 * GIB, (n + 1) * GIB, hours=40) for n in range(1, 9)]
    rows += [
        row(10, "bob", "fold", GIB, GIB, "OUT_OF_MEMORY"),
        row(11, "bob", "mended", GIB, GIB, "OUT_OF_MEMORY", ago=200_000),
        row(12, "bob", "mended", 2 * GIB, 3 * GIB // 2, cores=2),
        row(13, "bob", "tiny", GIB // 8, GIB // 9),
    ]
    path = tmp_path_factory.mktemp("many") / "jobs.csv"
    path.write_text(HEADER + "".join(rows))
    return path


@pytest.fixture(scope="module")
def own_advice(memreport, jobs):
    """From a query that stays under the limit."""
    rows = memreport.rows("--input", jobs, "--user", "ann", "--format", "csv", *WEEK)
    assert len(rows) == ONE_OFFS // 2 + 1
    return rows[0]


def test_an_export_has_every_workload(memreport, jobs, own_advice):
    rows = memreport.rows("export", "--by", "workload", "--input", jobs, *WEEK)
    assert len(rows) == ONE_OFFS + 5
    assert [row for row in rows if row["workload"] == "assemble"] == [own_advice]


def test_totals_by_workload_have_one_row_each(memreport, jobs):
    rows = memreport.rows("export", "--by", "workload,user", "--input", jobs)
    counts = {row["workload"]: int(row["jobs"]) for row in rows}
    assert len(rows) == len(counts) == ONE_OFFS + 4
    assert (counts["assemble"], counts["mended"]) == (8, 2)
    assert sum(counts.values()) == ONE_OFFS + 12


def test_a_report_says_what_it_leaves_out_and_adds_up(memreport, jobs, own_advice):
    rows = memreport.rows("--input", jobs, "--format", "csv", *WEEK)
    assert sum(int(row["jobs"]) for row in rows) == ONE_OFFS + 12
    assert own_advice in rows
    assert {"fold", "mended"} <= {row["workload"] for row in rows}
    others = {row["user"]: row for row in rows if row["workload"] == "(other workloads)"}
    assert others["ann"]["reason"].startswith("stands for 20,001 workloads")
    assert others["bob"]["killed_jobs"] == "0"


def test_a_job_on_a_pipe_gets_advice_however_small(memreport, jobs):
    printed = memreport("job", 13, "--input", "-", stdin=jobs.read_bytes()).stdout
    assert "keep the request" in printed


def test_the_mail_agrees_and_knows_a_mended_kill(memreport, jobs, own_advice, tmp_path):
    config = tmp_path / "memreport.yaml"
    mail = {"from": "hpc@example.org", "domain": "example.org"}
    config.write_text(json.dumps({"state_dir": "state", "files": str(jobs), "mail": mail}))
    memreport("mail", "--config", config, "--dry-run", tmp_path / "out", *WEEK)
    texts = {}
    for path in (tmp_path / "out").glob("*.eml"):
        message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
        texts[message["To"]] = message.get_body(["plain"]).get_content()
    assert own_advice["directive"] in texts["ann@example.org"]
    assert "fold" in texts["bob@example.org"]
    assert "mended" not in texts["bob@example.org"]
    assert not any("other workloads" in text for text in texts.values())


def test_a_scratch_folder_that_is_missing_is_an_error(memreport, jobs, tmp_path):
    done = memreport("--input", jobs, env={"TMPDIR": tmp_path / "missing"}, status=1)
    assert "cannot create a scratch file" in done.stderr
    assert done.stdout == ""

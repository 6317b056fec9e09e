"""Exports and the archive beside the real schedulers' own figures."""

import collections
import re
import shutil
import subprocess

import pytest
from archive_site import Site
from mariadb import server  # noqa: F401

# ruff: noqa: F811
EVERYTHING = ["--since", "2020-01-01"]


def core_seconds(memreport, key, *words):
    rows = memreport.rows("export", "--by", key, *EVERYTHING, *words)
    return {row[key]: round(float(row["core_hours"]) * 3600) for row in rows}


def test_core_hours_are_those_of_sacct(memreport, data, server):
    header, *lines = (data / "slurm-22.05" / "sacct.psv").read_text().splitlines()
    expected = collections.Counter()
    for row in (dict(zip(header.split("|"), line.split("|"), strict=False)) for line in lines):
        if "End" in row and "." not in row["JobID"] and row["End"][0].isdigit():
            expected[row["Cluster"]] += int(row["AllocCPUS"]) * int(row["ElapsedRaw"])
    # Job 1051 shrank to one CPU after 5 s, and sacct times its second row from the first's start.
    expected["hpc-east"] -= 5
    assert core_seconds(memreport, "cluster", "--config", server.load_sample().config()) == expected


@pytest.mark.skipif(not shutil.which("qacct"), reason="needs qacct")
def test_core_hours_are_those_of_qacct_without_task_records(memreport, data, tmp_path):
    common = tmp_path / "default" / "common"
    common.mkdir(parents=True)
    shutil.copy("/usr/share/gridengine/default-bootstrap", common / "bootstrap")
    (common / "act_qmaster").write_text("localhost\n")
    accounting = data / "sge-8.1.9" / "accounting"
    lines = accounting.read_text().splitlines(keepends=True)
    table = subprocess.check_output(
        ["qacct", "-f", "-", "-o", "-slots"],
        input="".join(line for line in lines if not re.search(r":\d+\.node01:", line)),
        env=memreport.environment(SGE_ROOT=tmp_path),
        text=True,
    )
    expected = collections.Counter()
    for owner, slots, wall, *_ in (line.split() for line in table.splitlines()[2:]):
        expected[owner] += int(slots) * int(wall)
    assert core_seconds(memreport, "user", "--input", accounting) == expected


@pytest.mark.parametrize(
    "purged", ["id_step = 0", "id_step > 0", "id_step < 0", "id_step = -4", "TRUE"]
)
def test_peaks_outlive_purged_steps(memreport, tmp_path, server, purged):
    site = Site(memreport, tmp_path)
    database = server.load_sample()
    site.configure(database.config().read_text())
    whole = site.rows()
    site.archive()
    for cluster in ["hpc-east", "legacy_b"]:
        database.sql(f"DELETE FROM `{cluster}_step_table` WHERE {purged}")
    assert site.rows() == whole
    assert "Kept the archived figures" in site.archive().stdout
    assert site.archived_rows() == whole

    database.sql("DELETE FROM `hpc-east_job_table`")
    assert site.rows() == whole
    shutil.rmtree(site.path)
    assert len(site.rows()) < len(whole)


def test_sacct_and_the_database_give_the_same_runs(memreport, tmp_path, server, data):
    site = Site(memreport, tmp_path)
    site.configure(server.load_sample().config().read_text())
    site.archive()
    site.configure(f"files: [{data}/slurm-22.05/sacct.psv]")
    assert len(site.rows()) == len(site.archived_rows())

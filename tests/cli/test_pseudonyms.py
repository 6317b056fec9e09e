"""`memreport export --pseudonymise`."""

import hashlib
import hmac
import stat

import pytest
from job_files import job, write

SECRET = "correct horse battery staple"
SELECT = "select=1:host=secretnode:mem"


@pytest.fixture
def export(memreport, tmp_path):
    """Runs an export of jobs in which everything private is "secret" or holds 7654321."""
    private = {"user": "secretuser", "account": "secretlab", "qos": "secretqos"}
    kinds = [
        {"job_name": "nf-SECRET_(x)", "scheduler": "slurm", "array_id": 7654321},
        {"job_name": "bash", "array_id": 7654321, "raw_id": 76543219},
        {"job_name": "uuid", "comment": "rule_secretrule"},
        {"job_name": "secret_{}", "scheduler": "pbs", "request_name": SELECT},
    ]
    jobs = [
        job(f"7654321_{i}", **private, **kind | {"job_name": kind["job_name"].format(i)})
        for kind in kinds
        for i in range(30)
    ]
    path = write(tmp_path / "jobs.csv", [*jobs, job("7654321.secretserver", **private)])
    config = tmp_path / "site.yaml"
    config.write_text(f"state_dir: {tmp_path}/state\n")

    def run(*words, call=memreport, **options):
        own = {"XDG_DATA_HOME": tmp_path / "own"}
        return call("export", "--config", config, "--input", path, *words, env=own, **options)

    return run


@pytest.fixture
def key(tmp_path):
    path = tmp_path / "key"
    path.write_text(SECRET + "\n")
    path.chmod(0o600)
    return path


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("by", ["job", "workload", "user", "account,qos,workload,day"])
def test_nothing_private_is_left(export, by, form):
    assert "secret" in export("--by", by, "--format", form).stdout
    text = export("--by", by, "--format", form, "--pseudonymise").stdout.lower()
    assert "secret" not in text
    assert "7654321" not in text


def test_figures_and_advice_are_unchanged(memreport, export):
    columns = ["--by", "workload", "--columns", "jobs,peak_bytes,advice,advised_bytes"]
    assert export(*columns, "--pseudonymise").stdout == export(*columns).stdout


def test_groups_survive_and_agree_between_exports(memreport, export):
    jobs = export("--pseudonymise", call=memreport.rows)
    workloads = export("--pseudonymise", "--by", "workload", call=memreport.rows)
    assert {row["workload"] for row in jobs} == {row["workload"] for row in workloads}
    assert len(workloads) == 5
    assert {row["user"] for row in jobs} == {row["user"] for row in workloads}
    assert jobs[3]["job_id"] == jobs[0]["array_id"] + "_3"

    text = export("--pseudonymise").stdout
    assert memreport("export", "--input", "-", stdin=text).stdout == text


def test_pseudonyms_are_the_documented_hmac(export, key):
    digest = hmac.digest(SECRET.encode(), b"user\0secretuser", hashlib.sha256)
    number = int.from_bytes(digest[:8], "big")
    letters = "".join(chr(ord("g") + number // 20**place % 20) for place in range(14))
    done = export("--by", "user", "--columns", "user", "--pseudonym-key", key)
    assert done.stdout == f"user\nuser_{letters}\n"


def test_the_key_is_made_once_and_is_private(export, tmp_path):
    path = tmp_path / "state" / "pseudonym.key"
    first, second = export("--pseudonymise"), export("--pseudonymise")
    assert f"made the key {path}" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.unlink()
    assert export("--pseudonymise").stdout != first.stdout


def test_a_user_without_the_sites_key_gets_their_own(export, tmp_path):
    (tmp_path / "state").write_text("not a folder that anyone can write in")
    first = export("--pseudonymise")
    assert "these pseudonyms are your own" in first.stderr
    assert (tmp_path / "own" / "memreport" / "pseudonym.key").exists()
    assert export("--pseudonymise").stdout == first.stdout


def test_a_weak_key_is_refused(export, key):
    key.chmod(0o644)
    assert "everyone can read" in export("--pseudonym-key", key, status=1).stderr
    key.chmod(0o600)
    key.write_text("short\n")
    assert "too short" in export("--pseudonym-key", key, status=1).stderr
    key.unlink()
    assert export("--pseudonym-key", key, status=1).stdout == ""

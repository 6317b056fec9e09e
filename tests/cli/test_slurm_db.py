"""The slurmdbd reader's figures and selections, from a real server."""

# ruff: noqa: F811
import csv
import re

import pytest
from mariadb import server, slurm_db  # noqa: F401
from slurm_sample import EVER, FOLDER, MIB, by_id, finished_truth, frank, one, without

JOBS = "`hpc-east_job_table`"
STEPS = "`hpc-east_step_table`"
with (FOLDER.parent / "slurm-schemas.tsv").open() as table:
    SCHEMAS = list(csv.DictReader(table, delimiter="\t"))


@pytest.fixture(scope="module")
def export(memreport):
    def run(database, *args, **keys):
        return memreport.rows("export", *EVER, "--config", database.config(**keys), *args)

    return run


@pytest.fixture(scope="module")
def jobs(export, slurm_db):
    return export(slurm_db)


def pairs(jobs):
    truth, found = finished_truth(), by_id(jobs)
    assert found.keys() == truth.keys()
    return [pair for key in truth for pair in zip(truth[key], found[key], strict=True)]


def test_every_request_is_the_true_one(jobs):
    assert len(jobs) == 98
    for truth, job in pairs(jobs):
        asked = truth["granted_or_asked_mib"]
        assert job["requested_bytes"] == (asked and str(int(asked) * MIB)), truth["case"]
        assert job["user"] == truth["user"].replace("frank", frank())


def test_every_bound_is_the_expected_one(jobs):
    names = {"peak_low_bytes": "lower", "peak_bytes": "upper"}
    names["node_peak_bytes"] = "busiest_node_upper"
    for truth, job in pairs(jobs):
        for ours, theirs in names.items():
            found = job[ours] and f"{int(job[ours]) / MIB:.1f}"
            assert found == truth[f"{theirs}_mib"], (truth["case"], ours)
        if truth["coverage"] != "complete":
            assert (job["peak_quality"], job["efficiency"]) == (truth["coverage"], "")


def test_only_memory_kills_change_a_state(jobs):
    for truth, job in pairs(jobs):
        killed = truth["case"].startswith("oom_")
        assert (job["peak_quality"] == "killed") == killed
        assert job["state"] == ("OUT_OF_MEMORY" if killed else truth["state"].split()[0])


def test_the_need_covers_the_true_busiest_node(jobs):
    for truth, job in pairs(jobs):
        if job["need_bytes"] and truth["case"] != "b_missed_spike":
            per_node = int(job["need_bytes"]) / int(job["nodes"])
            if job["request_scope"] == "core":
                assert int(job["need_bytes"]) >= int(truth["true_peak_mib"]) * MIB
            else:
                assert per_node >= int(truth["true_busiest_node_mib"]) * MIB, truth["case"]


@pytest.mark.parametrize(
    ("job_id", "scope", "units"),
    [
        ("1025", "node", 2),
        ("1006", "core", 4),
        ("1036", "gpu", 2),
        ("1079", "whole_node", 2),
        ("1082", "core", 8),
        ("1081", "node", 1),
        ("1031", "core", 2),
        ("1033", "core", 2),
        ("1034", "core", 3),
    ],
)
def test_the_form_of_the_request(jobs, job_id, scope, units):
    job = one(jobs, job_id)
    assert (job["request_scope"], int(job["request_units"])) == (scope, units)


def test_time_suspended_or_before_a_resize_is_not_run_time(jobs):
    assert one(jobs, "1049")["elapsed_s"] == "8"
    assert [job["elapsed_s"] for job in by_id(jobs)["hpc-east", "1051"]] == ["5", "4"]


def test_saved_sacct_text_gives_the_same_jobs(memreport, slurm_db, jobs, tmp_path):
    # Only the nodes' size shows that legacy_b 1001 asked for nothing.
    (tmp_path / "site.yaml").write_text("limits: {node_memory: 4000M}")
    for name in ("sacct.psv", "sacct-default-units.psv"):
        saved = memreport.rows(
            "export", "--input", FOLDER / name, "--config", tmp_path / "site.yaml"
        )
        for job in saved:
            job["user"] = job["user"].replace("frank", frank())
        # The file has no QOS and no TRESUsageInMin, and sacct does not print the request's form.
        absent = ("qos", "request_scope", "request_units", "need_bytes", "node_peak_bytes")
        assert without(saved, *absent) == without(jobs, *absent)
        for key, runs in by_id(saved).items():
            for text, sql in zip(runs, by_id(jobs)[key], strict=True):
                gap = int(text["node_peak_bytes"] or 0) - int(sql["node_peak_bytes"] or 0)
                assert 0 <= gap < MIB


def create_table(version, table, name):
    parts = []
    for row in SCHEMAS:
        if (row["version"], row["table"]) != (version, table):
            continue
        keys = re.sub(r"[a-z_]+", r"`\g<0>`", row["definition"])
        parts.append(
            {
                "column": f"`{row['name']}` {row['definition']}",
                "primary": f"PRIMARY KEY ({keys})",
                "unique": f"UNIQUE KEY `{row['name']}` ({keys})",
                "index": f"KEY `{row['name']}` ({keys})",
            }[row["kind"]]
        )
    return f"CREATE TABLE `{name}` ({', '.join(parts)});"


def columns(version, table):
    wanted = (version, table, "column")
    return [row["name"] for row in SCHEMAS if (row["version"], row["table"], row["kind"]) == wanted]


def rebuild(server, sample, version):
    """The sample's jobs as that release would have stored them."""
    sources = {name: f"`{name}`" for table in SCHEMAS for name in [table["name"]]}
    moved = {
        "pack_job_id": "het_job_id",
        "pack_job_offset": "het_job_offset",
        "max_rss": "IF(tres_usage_in_max = '', 0, SUBSTRING_INDEX(SUBSTRING_INDEX("
        "CONCAT(',', tres_usage_in_max), ',2=', -1), ',', 1) DIV 1024)",
    }
    if version < "20.11":
        moved["id_step"] = "CASE id_step WHEN -5 THEN -2 WHEN -4 THEN -1 WHEN -6 THEN 0 "
        moved["id_step"] += "ELSE id_step END"
    if version >= "24.11":
        moved["job_db_inx"] = "job_db_inx * 1024 | 1 << 63"
    script = "SET sql_mode = '';"
    tables = [("cluster_table", "cluster_table"), ("tres_table", "tres_table")]
    tables += [
        (f"<cluster>_{kind}_table", f"{cluster}_{kind}_table")
        for cluster in ("hpc-east", "legacy_b")
        for kind in ("job", "step", "assoc")
    ]
    for table, name in tables:
        known = columns("22.05", table)
        copied = [column for column in columns(version, table) if column in [*known, *moved]]
        script += create_table(version, table, name)
        script += f"INSERT INTO `{name}` ({', '.join(sources[column] for column in copied)}) "
        script += f"SELECT {', '.join(moved.get(column, sources[column]) for column in copied)} "
        script += f"FROM {sample.name}.`{name}`;"
    database = server.create()
    database.sql(server.portable(script))
    return database


@pytest.mark.parametrize("version", sorted({row["version"] for row in SCHEMAS}))
def test_every_release_gives_the_same_figures(memreport, export, server, slurm_db, jobs, version):
    database = rebuild(server, slurm_db, version)
    found = export(database)
    shown = memreport("job", "1086+1", "1027", "--config", database.config()).stdout
    assert "1086+1" in shown and "batch" in shown
    if version != "17.11":
        assert without(found, "qos") == without(jobs, "qos")
        return
    # With only the largest task on record, the upper bounds are wider.
    upper = ("peak_bytes", "node_peak_bytes", "need_bytes", "resident_bytes")
    derived = ("qos", "efficiency", "peak_quality", *upper)
    assert without(found, *derived) == without(jobs, *derived)
    for key, runs in by_id(found).items():
        for old, new in zip(runs, by_id(jobs)[key], strict=True):
            assert all(int(old[name] or 0) >= int(new[name] or 0) for name in upper)
    assert one(found, "1003") == one(jobs, "1003") | {"qos": ""}


@pytest.mark.parametrize(
    ("option", "column", "value"),
    [
        ("--user", "user", "alice"),
        ("--user", "user", "erin"),
        ("--user", "user", frank()),
        ("--account", "account", "chem"),
        ("--partition", "partition", "smt"),
        ("--cluster", "cluster", "legacy_b"),
    ],
)
def test_a_selection_equals_a_filter_on_everything(export, slurm_db, jobs, option, column, value):
    wanted = by_id(job for job in jobs if job[column] == value)
    assert wanted and by_id(export(slurm_db, option, value)) == wanted


@pytest.mark.parametrize("option", ["--user", "--account", "--partition", "--cluster"])
@pytest.mark.parametrize(
    "text",
    ["ALICE", "alice ", "BIO", "Main", "%", "' OR 1=1 -- ", "\\", "`", "{names}", b"\xe9\xff"],
)
def test_users_text_stays_text_and_matches_exactly(export, slurm_db, option, text):
    assert export(slurm_db, option, text) == []


@pytest.mark.parametrize("connections", [1, 5])
def test_any_number_of_connections_gives_the_jobs_in_order(export, slurm_db, jobs, connections):
    found = export(slurm_db, connections=connections)
    assert by_id(found) == by_id(jobs)
    order = [(job["cluster"], job["end"]) for job in found]
    assert order == sorted(order)


def test_a_window_holds_its_start_and_not_its_end(memreport, slurm_db, jobs):
    since, until = "2027-01-02T07:01:07Z", "2027-01-02T07:01:19Z"
    window = ("--since", since, "--until", until, "--config", slurm_db.config())
    wanted = [job for job in jobs if since <= job["end"] < until]
    assert {since, until} <= {job["end"] for job in jobs}
    assert by_id(memreport.rows("export", *window)) == by_id(wanted)


def test_a_latin1_database_gives_the_stored_bytes(export, server, jobs):
    database = server.load_sample(charset="latin1")
    assert by_id(export(database)) == by_id(jobs)
    assert "données_解析_🧬" in {job["job_name"] for job in jobs}
    database.sql("UPDATE `hpc-east_assoc_table` SET user = X'72656ee9' WHERE user = 'dave'")
    found = export(database, "--user", b"ren\xe9")
    assert len(found) == sum(job["user"] == "dave" and job["cluster"] == "hpc-east" for job in jobs)
    assert export(database, "--user", "rene") == export(database, "--user", "rené") == []


@pytest.fixture(scope="module")
def edited(server):
    """The sample with what its cluster could not produce."""
    database = server.load_sample()
    database.sql(f"""
        UPDATE {STEPS} SET state = 11 WHERE job_db_inx = 22 AND id_step = 1;
        UPDATE {JOBS} SET state = 11 WHERE id_job = 1060;
        DELETE FROM {STEPS} WHERE job_db_inx = 4;
        UPDATE {STEPS} SET tres_usage_in_max = '1002=5,2=18446744073709551614',
            tres_usage_in_tot = '', user_sec = 18446744073709551614 WHERE job_db_inx = 5;
        UPDATE {JOBS} SET tres_alloc = '1=4,2=18446744073709551614,4=1,1002=7' WHERE id_job = 1006;
        UPDATE {JOBS} SET id_user = 4242 WHERE id_job = 1003;
        UPDATE {JOBS} SET id_user = 0, id_assoc = 9999 WHERE id_job = 1008;
        UPDATE {JOBS} SET id_user = 0 WHERE id_job = 1009;
        UPDATE {JOBS} SET derived_es = 'rule_sort', deleted = 1 WHERE id_job = 1010;
        UPDATE {STEPS} JOIN {JOBS} job USING (job_db_inx) SET {STEPS}.state = 5,
            {STEPS}.exit_code = 137 << 8 WHERE job.id_job = 1056 AND id_step = -5;
        UPDATE cluster_table SET deleted = 1 WHERE name = 'legacy_b';
        INSERT IGNORE INTO cluster_table (creation_time, deleted, name) VALUES (0, 1, 'gone');
        ALTER TABLE legacy_b_job_table DROP INDEX rollup2;
    """)
    return database


def test_kills_purges_and_sentinels(export, edited):
    found = export(edited)
    assert len(found) == 98
    for job_id in ("1012", "1056", "1060"):
        job = one(found, job_id)
        assert (job["state"], job["peak_quality"]) == ("OUT_OF_MEMORY", "killed")
    for job_id in ("1004", "1005"):
        job = one(found, job_id)
        assert (job["peak_bytes"], job["cpu_s"], job["peak_quality"]) == ("", "", "unmeasured")
    assert int(one(found, "1006")["requested_bytes"]) == 2000 * MIB
    assert one(found, "1010")["comment"] == "rule_sort"


def test_jobs_follow_their_association_when_uids_change(export, edited, jobs):
    assert len(export(edited, "--user", "alice")) == sum(job["user"] == "alice" for job in jobs)
    assert [job["job_id"] for job in export(edited, "--user", "root")] == ["1008"]


def test_a_running_job_without_sstat_says_what_is_missing(memreport, slurm_db):
    done = memreport("job", "1083", "--slurmdbd-conf", slurm_db.slurmdbd_conf())
    assert "only the steps that have ended" in " ".join((done.stdout + done.stderr).split())


def test_an_empty_report_says_why(memreport, slurm_db):
    config = ("--config", slurm_db.config())
    unknown = memreport("--user", "zed", *EVER, *config)
    assert "zed is unknown" in " ".join((unknown.stdout + unknown.stderr).split())
    early = memreport("--user", "erin", "--since", "2021-01-01", "--until", "2021-02-01", *config)
    said = " ".join((early.stdout + early.stderr).split())
    assert "2 Jan 2027" in said and "unknown" not in said

"""Reaching the slurmdbd database, failing to, and the load put on it."""

# ruff: noqa: F811
import contextlib
import csv
import io
import re
import socket
import subprocess
import threading

import pytest
from mariadb import PASSWORD, Server, server, slurm_db  # noqa: F401
from slurm_sample import EVER

JOBS = "`hpc-east_job_table`"
STEPS = "`hpc-east_step_table`"
COPIES = 256


@pytest.fixture(scope="module")
def count(memreport):
    return lambda *args: len(memreport.rows("export", *EVER, *args))


@pytest.fixture(scope="module")
def refused(memreport):
    def run(config, option="--config"):
        done = memreport("--all-users", *EVER, option, config, status=1)
        assert done.stdout == "" and done.stderr.count("\n") == 1
        assert PASSWORD not in done.stderr
        return done.stderr

    return run


def over_tcp(database, port=None, **keys):
    address = {"socket": None, "host": "127.0.0.1", "port": port or database.server.port}
    return database.config(**address | keys)


def test_tcp_and_slurmdbd_conf(count, slurm_db):
    assert count("--config", over_tcp(slurm_db)) == 98
    assert count("--config", over_tcp(slurm_db, host="localhost")) == 98
    assert count("--slurmdbd-conf", slurm_db.slurmdbd_conf()) == 98


def test_keys_override_slurmdbd_conf(count, slurm_db):
    conf = slurm_db.write(
        f"StorageHost=unix:{slurm_db.server.socket}\nStorageUser=x\nStoragePass=y"
    )
    assert count("--config", slurm_db.config(slurmdbd_conf=conf, socket=None, database=None)) == 98


def test_the_backup_host_and_the_password_script(count, slurm_db):
    token = slurm_db.write(f"TOKEN={PASSWORD}\n")
    script = slurm_db.write(
        f"#!/bin/sh\ntest $SLURM_STORAGE_USER = memreport && cat {token}", 0o700
    )
    conf = slurm_db.write(
        f"StorageHost=unix:{slurm_db.server.folder}/none\nStorageBackupHost=127.0.0.1\n"
        f"StoragePort={slurm_db.server.port}\nStorageUser=memreport\nStoragePassScript={script}"
    )
    assert count("--slurmdbd-conf", conf) == 98


def test_the_grant_only_reads(slurm_db):
    grants = [row[0] for row in slurm_db.sql("SHOW GRANTS FOR memreport@localhost")]
    assert {grant.split()[1] for grant in grants} == {"USAGE", "SELECT"}


def test_a_server_that_allows_one_connection(count, slurm_db):
    slurm_db.sql(
        "CREATE USER single@localhost IDENTIFIED BY 'x' WITH MAX_USER_CONNECTIONS 1;"
        "GRANT SELECT ON slurm_acct_db.* TO single@localhost"
    )
    assert (
        count("--config", slurm_db.config(user="single", password_file=slurm_db.write("x"))) == 98
    )


def test_wrong_credentials(refused, slurm_db):
    assert "check the user and the password" in refused(
        slurm_db.config(password_file=slurm_db.write("wrong"))
    )
    assert "chmod" in refused(slurm_db.config(password_file=slurm_db.write(PASSWORD, mode=0o644)))
    assert "No such file" in refused(slurm_db.config(password_file="absent"))
    assert "grant.sql" in refused(slurm_db.config(database="other"))


def test_an_unreachable_or_silent_server(refused, slurm_db):
    assert "server is running" in refused(slurm_db.config(socket=slurm_db.server.folder / "none"))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        port = silent.getsockname()[1]
        assert f"127.0.0.1:{port}" in refused(over_tcp(slurm_db, port))
        silent.listen()
        assert "time-out" in refused(over_tcp(slurm_db, port, connect_timeout_s=1))


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE cluster_table",
        "DROP TABLE legacy_b_step_table",
        "ALTER TABLE legacy_b_job_table DROP COLUMN tres_alloc",
    ],
)
def test_an_unknown_schema(memreport, refused, server, damage):
    database = server.load_sample()
    database.sql(damage)
    assert "not the schema of slurmdbd" in refused(database.config())
    rows = memreport.rows("export", *EVER, "--config", database.config(), status=1)
    assert rows == []


@contextlib.contextmanager
def relay(database, limit, stall=False, host="127.0.0.1"):
    """A port that passes on the first `limit` bytes from the server, then closes or stalls."""

    def pump(source, target, left):
        with contextlib.suppress(OSError):
            while left > 0 and (data := source.recv(min(left, 4096))):
                target.sendall(data)
                left -= len(data)
            if not stall:
                target.shutdown(socket.SHUT_RDWR)

    def serve():
        client = stack.enter_context(listener.accept()[0])
        upstream = stack.enter_context(
            socket.create_connection(("127.0.0.1", database.server.port))
        )
        threading.Thread(target=pump, args=(client, upstream, 1 << 30), daemon=True).start()
        pump(upstream, client, limit)

    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(socket.create_server((host, 0)))
        threading.Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


@pytest.mark.parametrize("stall", [False, True])
def test_a_connection_lost_in_the_middle_of_the_rows(refused, slurm_db, stall):
    with relay(slurm_db, 60_000, stall) as port:
        said = refused(over_tcp(slurm_db, port, connections=1, read_timeout_s=2))
    assert "cannot finish reading" in said


def test_a_lost_connection_leaves_the_old_output(memreport, slurm_db, tmp_path):
    (tmp_path / "jobs.csv").write_text("old")
    with relay(slurm_db, 60_000) as port:
        config = over_tcp(slurm_db, port, connections=1)
        memreport("export", *EVER, "--config", config, "--output", tmp_path / "jobs.csv", status=1)
    assert (tmp_path / "jobs.csv").read_text() == "old"


def certificate(folder, name):
    """Self-signed, so it is its own authority."""
    cert, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={name}"]
    command += ["-addext", f"subjectAltName=DNS:{name}", "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


def test_tls_is_verified(count, refused, tmp_path):
    cert, key = certificate(tmp_path, "localhost")
    other, _ = certificate(tmp_path, "elsewhere")
    with Server(f"--ssl-ca={cert}", f"--ssl-cert={cert}", f"--ssl-key={key}") as secure:
        database = secure.load_sample()
        secure.sql("ALTER USER memreport@localhost REQUIRE SSL")
        assert count("--config", over_tcp(database, host="localhost", tls={"ca": cert})) == 98
        assert "cannot connect" in refused(over_tcp(database, host="localhost", tls={"ca": other}))
        # Connector/C 3.4 does not compare the name for 127.0.0.1.
        with relay(database, 1 << 30, host="127.0.0.2") as port:
            misnamed = over_tcp(database, port, host="127.0.0.2", tls={"ca": cert})
            assert re.search("SSL|TLS", refused(misnamed))

        secure.sql("ALTER USER memreport@localhost REQUIRE X509")
        assert "Access denied" in refused(over_tcp(database, host="localhost", tls={"ca": cert}))
        conf = database.write(
            f"Include {database.slurmdbd_conf()}\nStorageHost=localhost\n"
            f"StorageParameters=SSL_CA={cert},SSL_CERT={cert},SSL_KEY={key}"
        )
        assert count("--slurmdbd-conf", conf) == 98


def test_tls_never_falls_back_to_plain_text(refused, slurm_db, tmp_path):
    cert, _ = certificate(tmp_path, "localhost")
    assert "SSL" in refused(over_tcp(slurm_db, host="localhost", tls={"ca": cert}))


def multiplied(server):
    """The sample's hpc-east, repeated on each of COPIES days."""
    database = server.load_sample()
    script = f"DELETE FROM legacy_b_job_table; DELETE FROM {JOBS} WHERE time_end = 0;"
    for days in (1 << power for power in range(COPIES.bit_length() - 1)):
        shift = f"job_db_inx = job_db_inx + {days * 200}"
        for column in ("time_start", "time_end"):
            shift += f", {column} = IF({column}, {column} - {days * 86400}, 0)"
        for table, more in (
            (JOBS, f", time_submit = time_submit - {days * 86400}, id_job = id_job + {days * 200}"),
            (STEPS, ""),
        ):
            script += f"CREATE TEMPORARY TABLE copy AS SELECT * FROM {table};"
            script += f"UPDATE copy SET {shift}{more}; INSERT INTO {table} SELECT * FROM copy;"
            script += "DROP TABLE copy;"
    database.sql(f"SET sql_mode = ''; {script} ANALYZE TABLE {JOBS}, {STEPS}")
    return database


@pytest.fixture(scope="module")
def large(server):
    return multiplied(server)


def work_done(server):
    names = "'Handler_read_next', 'Handler_read_rnd_next', 'Handler_read_key', 'Sort_rows'"
    status = server.sql(f"SHOW GLOBAL STATUS WHERE variable_name IN ({names}, 'Com_select')")
    return {name: int(value) for name, value in status}


@pytest.mark.parametrize(
    "args",
    [
        ["export", "--since", "2027-01-02", "--until", "2027-01-03"],
        ["export", "--since", "2027-01-02", "--until", "2027-01-03", "--user", "alice"],
        ["export", "--since", "2026-10-02", "--until", "2026-10-03", "--account", "bio"],
        ["export", "--since", "2020-01-01", "--until", "2020-01-02", "--user", "alice"],
        ["job", "1003"],
    ],
)
def test_a_short_window_scans_no_table(memreport, server, large, args):
    before = work_done(server)
    memreport(*args, "--config", large.config(), env={"PATH": ""})
    work = {name: value - before[name] for name, value in work_done(server).items()}
    assert work.pop("Com_select") < 40
    # The job table has over 22,000 rows, and the step table twice that.
    assert sum(work.values()) < 4000, work


def test_a_purge_and_new_jobs_during_a_read_neither_block_nor_tear_it(memreport, server):
    database = multiplied(server)
    command = ["export", *EVER, "--config", database.config()]
    whole = memreport(*command).stdout
    with subprocess.Popen(
        [memreport.path, *command], stdout=subprocess.PIPE, env=memreport.environment(), text=True
    ) as reader:
        # With its pipe full, it stops part of the way through both of its queries.
        start = reader.stdout.read(100_000)
        database.sql(f"""
            SET innodb_lock_wait_timeout = 5, lock_wait_timeout = 5;
            DELETE FROM {STEPS};
            DELETE FROM {JOBS} WHERE id_job % 2 = 0;
            UPDATE {JOBS} SET time_end = time_end + 5000000, id_job = id_job + 1;
        """)
        assert start + reader.stdout.read() == whole
    assert reader.returncode == 0
    assert len(list(csv.DictReader(io.StringIO(whole, newline="")))) == 86 * COPIES

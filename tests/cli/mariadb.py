"""A throw-away database server for tests, as root or not.

Import the fixtures that a test file needs:

    from mariadb import server, slurm_db  # noqa: F401

    def test_x(memreport, slurm_db):
        memreport("--all-users", "--config", slurm_db.config())

MEMREPORT_MYSQLD names another server's program, such as Oracle's mysqld, and
MEMREPORT_DB_CHARSET another character set for the tables.
"""

import gzip
import itertools
import json
import os
import pathlib
import re
import sys

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests" / "lab"))
import db_server  # noqa: E402

DUMP = ROOT / "tests" / "data" / "slurm-22.05" / "dump.sql.gz"
PASSWORD = "s3cret #\\ 'pass"


def quote(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


class Server(db_server.DbServer):
    """With the account of sql/grant.sql. Use it in a `with` statement."""

    def __init__(self, *options):
        program = os.environ.get("MEMREPORT_MYSQLD") or db_server.find("mariadbd", "mysqld")
        if not program:
            pytest.skip("needs a MariaDB or MySQL server program")
        super().__init__(program, ["--innodb-file-per-table=0", *options])
        self.charset = os.environ.get("MEMREPORT_DB_CHARSET", "utf8mb4")
        self.numbers = itertools.count(1)

    def __enter__(self):
        try:
            self.start()
            # MariaDB starts with anonymous accounts, which would shadow ours.
            self.sql("DELETE FROM mysql.user WHERE user = ''; FLUSH PRIVILEGES")
            grant = (ROOT / "sql" / "grant.sql").read_text()
            self.sql(grant.replace("'CHANGE-ME'", quote(PASSWORD)))
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def portable(self, script):
        """MariaDB's tables as this server takes them: Oracle's has no defaults for text."""
        if self.is_mariadb:
            return script
        script = re.sub(r"(?i)((?:text|blob)(?: not null)?) default ''", r"\1", script)
        return "SET sql_mode = '';\n" + script.replace("/*M!999999\\- enable", "/* enable")

    def create(self, name=None, charset=None):
        """An empty database that the account of sql/grant.sql may read."""
        name = name or f"test{next(self.numbers)}"
        self.sql(f"CREATE DATABASE `{name}` CHARACTER SET {charset or self.charset}")
        if name != "slurm_acct_db":
            self.sql(f"GRANT SELECT ON `{name}`.* TO memreport@localhost")
        return Database(self, name)

    def load_sample(self, name=None, charset=None):
        """A fresh copy of the real Slurm 22.05 database in tests/data."""
        database = self.create(name, charset)
        script = gzip.decompress(DUMP.read_bytes()).decode()
        script = re.sub(r"(?m)^(CREATE DATABASE|USE) .*$", "", script)
        script = re.sub(r" DEFAULT CHARSET=\w+ COLLATE=\w+", "", script)
        # slurmdbd sets no character set, so a latin1 site stores the bytes that it is sent.
        script = script.replace("SET NAMES utf8mb4", f"SET NAMES {charset or self.charset}")
        database.sql(self.portable(script))
        return database


class Database:
    def __init__(self, server, name):
        self.server = server
        self.name = name

    def sql(self, script):
        return self.server.sql(script, self.name)

    def write(self, text, mode=0o600):
        path = self.server.folder / f"file{next(self.server.numbers)}"
        path.write_text(text)
        path.chmod(mode)
        return path

    def config(self, extra="", **keys):
        """A configuration file. keys change its slurm section (None removes); extra is YAML."""
        section = {
            "socket": self.server.socket,
            "database": self.name,
            "user": "memreport",
            "password_file": self.write(PASSWORD + "\n"),
        } | keys
        section = {key: value for key, value in section.items() if value is not None}
        return self.write(f"slurm: {json.dumps(section, default=str)}\n{extra}")

    def slurmdbd_conf(self):
        escaped = PASSWORD.replace("\\", "\\\\").replace("#", "\\#")
        return self.write(
            f"StorageHost=127.0.0.1\nStoragePort={self.server.port}\nStorageLoc={self.name}\n"
            f'StorageUser=memreport\nStoragePass="{escaped}"\n'
        )


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def slurm_db(server):
    """The sample database, shared: a test that edits it takes server.load_sample()."""
    return server.load_sample("slurm_acct_db")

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
import pwd
import re
import shutil
import socket
import subprocess
import tempfile
import time

import pytest

ROOT = pathlib.Path(__file__).resolve().parents[2]
DUMP = ROOT / "tests" / "data" / "slurm-22.05" / "dump.sql.gz"
PASSWORD = "s3cret #\\ 'pass"
SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/libexec"])


def find(*names):
    return next(filter(None, (shutil.which(name, path=SEARCH_PATH) for name in names)), None)


def quote(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """Listens on its own socket and on a free loopback port. Use it in a `with` statement."""

    def __init__(self, *options):
        self.program = os.environ.get("MEMREPORT_MYSQLD") or find("mariadbd", "mysqld")
        if not self.program:
            pytest.skip("needs a MariaDB or MySQL server program")
        self.is_mariadb = b"MariaDB" in subprocess.check_output([self.program, "--version"])
        self.charset = os.environ.get("MEMREPORT_DB_CHARSET", "utf8mb4")
        self.options = options
        self.numbers = itertools.count(1)

    def __enter__(self):
        # A socket's path must be short, which pytest's own folders are not.
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="memreport-db-"))
        self.socket = self.folder / "socket"
        self.port = free_port()
        self.process = None
        try:
            self._start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        shutil.rmtree(self.folder)

    def _start(self):
        common = ["--no-defaults", f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        common += ["--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0"]
        if os.getuid() == 0:
            common.append("--user=root")
        if self.is_mariadb:
            common.append("--innodb-log-file-size=16M")
            install = [find("mariadb-install-db", "mysql_install_db"), *common, "--force"]
            install.append("--auth-root-authentication-method=normal")
        else:
            common += ["--skip-log-bin", "--mysqlx=0"]
            install = [self.program, *common, "--initialize-insecure"]
        done = subprocess.run(install, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

        log = self.folder / "log"
        listen = [f"--socket={self.socket}", f"--port={self.port}", "--bind-address=127.0.0.1"]
        with log.open("w") as output:
            command = [self.program, *common, *listen, *self.options]
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + 120
        while subprocess.run(self.client("-e", "DO 1"), capture_output=True).returncode != 0:
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        # MariaDB starts with anonymous accounts, which would shadow ours.
        self.sql("DELETE FROM mysql.user WHERE user = ''; FLUSH PRIVILEGES")
        grant = (ROOT / "sql" / "grant.sql").read_text()
        self.sql(grant.replace("'CHANGE-ME'", quote(PASSWORD)))

    def client(self, *args):
        """The command line of the server's client, as the administrator."""
        beside = pathlib.Path(self.program).with_name("mysql")
        program = beside if not self.is_mariadb and beside.exists() else find("mariadb", "mysql")
        options = ["--no-defaults", f"--socket={self.socket}", "--user=root", "--batch"]
        return [program, *options, "--default-character-set=utf8mb4", *args]

    def sql(self, script, database=None):
        """Runs statements as the administrator, and returns their rows as lists of text."""
        done = subprocess.run(
            self.client("--skip-column-names", *filter(None, [database])),
            input=script.encode(errors="surrogateescape"),
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        lines = done.stdout.decode(errors="surrogateescape").split("\n")[:-1]
        return [line.split("\t") for line in lines]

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

"""Run a private MariaDB or MySQL server, as root or not."""

import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence

SEARCH_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/libexec"])


def find(*names: str) -> str:
    """The path of the first of these programs that is installed, or an empty text."""
    return next(filter(None, (shutil.which(name, path=SEARCH_PATH) for name in names)), "")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class DbServer:
    """Listens on its own socket and on a free loopback port, from start() until stop().

    Its data is temporary, unless data names a folder to keep it in.
    """

    def __init__(
        self, program: str, options: Sequence[str] = (), data: pathlib.Path | None = None
    ) -> None:
        self.program = program
        self.options = options
        self.is_mariadb = b"MariaDB" in subprocess.check_output([program, "--version"])
        # A socket's path must be short.
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="memreport-db-"))
        self.data = data or self.folder / "data"
        self.socket = self.folder / "socket"
        self.port = free_port()
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        common = ["--no-defaults", f"--datadir={self.data}", f"--tmpdir={self.folder}"]
        common += ["--innodb-flush-log-at-trx-commit=0", "--skip-log-bin"]
        common += ["--user=root"] if os.getuid() == 0 else []
        if self.is_mariadb:
            install = [find("mariadb-install-db", "mysql_install_db"), *common, "--force"]
            install.append("--auth-root-authentication-method=normal")
        else:
            common.append("--mysqlx=0")
            install = [self.program, *common, "--initialize-insecure"]
        if not self.data.exists():
            done = subprocess.run(install, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise RuntimeError(done.stdout + done.stderr)

        log = self.folder / "log"
        listen = [f"--socket={self.socket}", f"--port={self.port}", "--bind-address=127.0.0.1"]
        with log.open("w") as output:
            command = [self.program, *common, *listen, *self.options]
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + 300
        while subprocess.run(self.client("-e", "DO 1"), capture_output=True).returncode != 0:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the database server did not start:\n{log.read_text()}")
            time.sleep(0.1)

    def stop(self) -> None:
        if self.process:
            if self.data.parent == self.folder:
                self.process.kill()
            else:
                self.process.terminate()
            self.process.wait()
        shutil.rmtree(self.folder)

    def client(self, *args: str) -> list[str]:
        """The command line of the server's client, as the administrator."""
        beside = pathlib.Path(self.program).with_name("mysql")
        program = str(beside) if beside.exists() else find("mariadb", "mysql")
        options = ["--no-defaults", f"--socket={self.socket}", "--user=root", "--batch"]
        return [program, *options, "--default-character-set=utf8mb4", *args]

    def sql(self, script: str, database: str = "") -> list[list[str]]:
        """Runs statements as the administrator, and returns their rows."""
        done = subprocess.run(
            self.client("--skip-column-names", *filter(None, [database])),
            input=script.encode(errors="surrogateescape"),
            capture_output=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(done.stderr.decode(errors="replace")[-1000:])
        lines = done.stdout.decode(errors="surrogateescape").split("\n")[:-1]
        return [line.split("\t") for line in lines]

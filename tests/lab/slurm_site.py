"""Start lab.sh, and build command lines that run inside it."""

import os
import pathlib
import shutil
import subprocess
from collections.abc import Sequence

SEARCH_PATH = "/run/programs:/run/lab/bin:/usr/sbin:/usr/bin:/sbin:/bin"
NEEDED = ["munged", "slurmdbd", "slurmctld", "slurmd", "sacct", "ip", "nsenter", "setpriv"]


def obstacle() -> str | None:
    """Why the lab cannot run on this machine, if it cannot."""
    missing = [name for name in NEEDED if not shutil.which(name, path=SEARCH_PATH)]
    if missing:
        return f"needs Slurm's programs; missing: {' '.join(missing)}"
    trial = ["unshare", "--pid", "--fork", "--mount-proc", "--net", "--uts", "true"]
    if os.getuid() != 0 or subprocess.run(trial, capture_output=True, check=False).returncode:
        return "needs root and private namespaces"
    return None


class Site:
    """A running lab. The arguments are lab.sh's; folder must not exist yet."""

    def __init__(
        self,
        folder: pathlib.Path,
        programs: pathlib.Path,
        db_socket: pathlib.Path,
        database: str,
        mode: str,
        users: Sequence[str],
    ) -> None:
        self.folder = folder
        script = pathlib.Path(__file__).with_name("lab.sh")
        self.process = subprocess.Popen(
            ["bash", script, folder, programs, db_socket, database, mode, *users],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout
        if "ready\n" not in self.process.stdout:
            self.close()
            logs = "".join(log.read_text()[-2000:] for log in folder.glob("log/*"))
            raise RuntimeError(f"the lab did not start:\n{logs}")

    def close(self) -> None:
        self.process.communicate()

    def command(self, user: str = "root") -> list[str]:
        """The words that run a command inside the lab, as a user."""
        namespaces = f"/proc/{self.process.pid}/ns"
        enter = ["nsenter", f"--target={self.process.pid}", "--mount", "--net", "--uts"]
        enter.append(f"--pid={namespaces}/pid_for_children")
        if user == "root":
            return enter
        return [*enter, "setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]

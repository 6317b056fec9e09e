"""memreport beside sacct, both reading one MariaDB that a real slurmdbd serves."""

import contextlib
import csv
import io
import pathlib
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator

import harness
import slurm_history as history

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "tests" / "lab"))
import db_server  # noqa: E402
import slurm_site  # noqa: E402

JOBS = 1_000_000
DATABASE = "slurm_acct_db"
# The buffer pool that Slurm's accounting guide recommends.
SERVER_OPTIONS = ["--innodb-buffer-pool-size=4G", "--innodb-log-file-size=1G"]
SERVER_OPTIONS += ["--innodb-lock-wait-timeout=900", "--character-set-server=utf8mb4"]
FIELDS = "JobID,User,Account,Partition,JobName,State,Start,End,ReqMem,AllocTRES,NTasks,MaxRSS"
FIELDS += ",TRESUsageInTot,TotalCPU"


def moment(days_before_end: int) -> str:
    seconds = history.END - days_before_end * history.DAY
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


@contextlib.contextmanager
def running_site(bench: harness.Bench) -> Iterator[tuple[slurm_site.Site, db_server.DbServer]]:
    """The database and its slurmdbd, with the history generated on first use."""
    jobs = int(JOBS * bench.scale)
    folder = bench.work.resolve() / f"slurm-{jobs}"
    loaded = folder / "loaded"
    shutil.rmtree(folder / "lab" if loaded.exists() else folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    server = db_server.DbServer(db_server.find("mariadbd"), SERVER_OPTIONS, folder / "data")
    with contextlib.ExitStack() as stack:
        stack.callback(server.stop)
        server.start()
        if loaded.exists():
            skip_rollups(server)
        programs = bench.memreport.resolve().parent
        site = slurm_site.Site(
            folder / "lab", programs, server.socket, DATABASE, "accounting", history.USERS
        )
        stack.callback(site.close)
        if not loaded.exists():
            skip_rollups(server)
            server.sql(history.load_script(folder, jobs), DATABASE)
            for rows in folder.glob("*.tsv"):
                rows.unlink()
            loaded.touch()
        yield site, server


def skip_rollups(server: db_server.DbServer) -> None:
    """Keeps slurmdbd from summing up the whole history while it is being timed."""
    server.sql(
        "DELETE FROM lab_last_ran_table; INSERT INTO lab_last_ran_table VALUES"
        " (UNIX_TIMESTAMP(), UNIX_TIMESTAMP(), UNIX_TIMESTAMP())",
        DATABASE,
    )


def run(bench: harness.Bench) -> None:
    if reason := slurm_site.obstacle():
        print(f"Skipping the Slurm benchmark, which {reason}.")
        return
    with running_site(bench) as (site, server):
        section = f"slurm: {{socket: {server.socket}, user: root}}\n"
        (site.folder / "site.yaml").write_text(section)
        (site.folder / "week.yaml").write_text(section + "advice: {lookback_days: 7}\n")
        measure(bench, site.command())


def measure(bench: harness.Bench, inside: list[str]) -> None:
    def ours(*args: str, days: int = 7, config: str = "site") -> list[str]:
        window = [f"--since={moment(days)}Z", f"--until={moment(0)}Z"]
        program = f"/run/programs/{bench.memreport.name}"
        return [*inside, program, *args, *window, f"--config=/run/lab/{config}.yaml"]

    def sacct(selection: str, days: int = 7) -> harness.Timing:
        command = [*inside, "sacct", selection, "-P", "--noconvert", "-D", "-o", FIELDS]
        command += ["-S", moment(days), "-E", moment(0)]
        return bench.time(command, runs=1 if selection == "-a" else 5, env={"TZ": "UTC"})

    def jobs(*args: str) -> str:
        table = subprocess.check_output(ours("export", "--by=cluster", *args), text=True)
        return f"{sum(int(row['jobs']) for row in csv.DictReader(io.StringIO(table))):,} jobs"

    # The first read also brings the tables into the server's memory, for both sides.
    everything = bench.time(ours("--all-users", days=history.DAYS), runs=3)
    week = bench.time(ours("--all-users"), runs=7)
    bench.compare(
        f"Slurm, all users, 7 days ({jobs()})", week, "`sacct`", sacct("-a"), "40x, 50 MB"
    )

    user = f"--user={history.BUSY_USER}"
    peer = sacct(user)
    title = f"Slurm, one user, 7 days ({jobs(user)})"
    report = bench.time(ours(user), runs=21)
    bench.compare(f"{title}, advice from 30 days", report, "`sacct`", peer, "20x")
    short = bench.time(ours(user, config="week"), runs=21)
    bench.compare(f"{title}, advice from 7 days", short, "`sacct`", peer, "20x")
    title = "Slurm, one user, the 30 days that the advice reads"
    bench.compare(title, report, "`sacct`", sacct(user, days=30), "")

    bench.record(f"Slurm, all users, {history.DAYS} days", everything, "flat memory")
    export = bench.time(ours("export", days=history.DAYS), runs=1)
    bench.record(f"Slurm, CSV of every job in {history.DAYS} days", export, "flat memory")
    one = [*inside, "/run/programs/memreport", "job", "1000", "--config=/run/lab/site.yaml"]
    bench.record("Slurm, one job by its id", bench.time(one, runs=11))

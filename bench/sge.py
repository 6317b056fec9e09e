"""Grid Engine: memreport beside the real qacct, over a generated accounting file."""

import os
import pathlib
import shutil
import time

import harness
import sge_site

RECORDS = 5_000_000
USER = sge_site.user_name(5)  # about 3,200 jobs a week


def generated(
    bench: harness.Bench, name: str, records: int, unique_names: bool = False
) -> pathlib.Path:
    """The file of that name, written again once its last week is no longer this week."""
    path = bench.work / "sge" / (name if bench.scale == 1 else f"{name}-x{bench.scale:g}")
    if not path.exists() or time.time() - path.stat().st_mtime > sge_site.DAY / 2:
        sge_site.write(path, int(records * bench.scale), unique_names)
    return path


def accounting(bench: harness.Bench) -> pathlib.Path:
    return generated(bench, "accounting", RECORDS)


def accounting_1m(bench: harness.Bench) -> pathlib.Path:
    return generated(bench, "accounting-1m", 1_000_000)


def accounting_unique(bench: harness.Bench) -> pathlib.Path:
    """Every job has a different name."""
    return generated(bench, "accounting-unique", RECORDS, unique_names=True)


def qacct_environment(bench: harness.Bench) -> dict[str, str]:
    """The least of a cell that qacct needs to read a file without a qmaster."""
    common = bench.work / "sge" / "root" / "default" / "common"
    common.mkdir(parents=True, exist_ok=True)
    shutil.copy("/usr/share/gridengine/default-bootstrap", common / "bootstrap")
    (common / "act_qmaster").write_text("localhost\n")
    return {"SGE_ROOT": str(common.parents[1])}


def append_again(path: pathlib.Path, records: int) -> None:
    """Grows the file by its last records."""
    with path.open("r+b") as file:
        file.seek(-min(records * 340, path.stat().st_size), os.SEEK_END)
        file.readline()
        file.write(file.read())


def run(bench: harness.Bench) -> None:
    path = accounting(bench)
    cell = qacct_environment(bench)
    site: list[harness.Word] = [bench.memreport, "--all-users", "--input"]
    week: list[harness.Word] = [bench.memreport, "--user", USER, "--days", "7", "--input", path]

    def forget() -> None:
        shutil.rmtree(bench.work / "cache", ignore_errors=True)

    ours = bench.time([*site, path], before=forget)
    theirs = bench.time(["qacct", "-f", path, "-o"], runs=3, env=cell)
    bench.compare("Grid Engine, all users, whole file", ours, "`qacct -o`", theirs, "10x, 100 MB")

    peer = "`qacct -o U -d 7 -E -j`"
    theirs = bench.time(["qacct", "-f", path, "-o", USER, "-d", "7", "-E", "-j"], env=cell)
    ours = bench.time(week, before=forget)
    bench.compare("Grid Engine, one user, 7 days, first time", ours, peer, theirs, "2x")
    bench.compare("The same again", bench.time(week, runs=11), peer, theirs, "20x")
    size = path.stat()
    try:
        ours = bench.time(week, runs=11, before=lambda: append_again(path, 1000))
    finally:
        os.truncate(path, size.st_size)
        os.utime(path, (size.st_atime, size.st_mtime))
    bench.compare("The same after the file has grown", ours, peer, theirs, "20x")

    ours = bench.time([*site, accounting_unique(bench)], runs=3, before=forget)
    bench.record("Grid Engine, all users, every job named differently", ours, "100 MB")

"""Time exports and the archive on the generated Grid Engine file."""

import json
import os
import pathlib
import shutil
import subprocess

import harness
import sge


def count_jobs(bench: harness.Bench, path: pathlib.Path) -> int:
    """Fewer than the file's records, of which some are tasks or failed starts."""
    words = ["export", "--config", os.devnull, "--by", "cluster", "--format", "json"]
    done = subprocess.run(
        [bench.memreport, *words, "--input", path], capture_output=True, check=True
    )
    return sum(row["jobs"] for row in json.loads(done.stdout))


def write_config(path: pathlib.Path, state_dir: pathlib.Path, accounting: pathlib.Path) -> None:
    site = {"state_dir": str(state_dir), "gridengine": {"accounting": [str(accounting)]}}
    path.write_text(json.dumps(site))


def time_exports(bench: harness.Bench, path: pathlib.Path, jobs: int) -> None:
    cases: list[tuple[str, list[str], str]] = [
        ("Job export as CSV", [], "1 million rows a second"),
        ("Job export as JSON", ["--format", "json"], ""),
        ("`export --by day,partition`", ["--by", "day,partition"], ""),
    ]
    for work, words, target in cases:
        timing = bench.time([bench.memreport, "export", "--input", path, *words], runs=3)
        rate = f"{jobs / timing.seconds / 1e6:.2f} million jobs a second"
        bench.record(f"{work}, {jobs:,} jobs from Grid Engine", timing, target, rate)


def time_archive(bench: harness.Bench, path: pathlib.Path, jobs: int) -> None:
    folder = bench.work / "archive"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    archived, bare = folder / "archived.yaml", folder / "bare.yaml"
    write_config(archived, folder / "archived", path)
    write_config(bare, folder / "bare", path)

    archive: list[harness.Word] = [bench.memreport, "archive", "--config", archived]
    timing = bench.time(archive, runs=1)
    size = sum(file.stat().st_size for file in folder.rglob("*"))
    bench.record(f"`archive`, {jobs:,} new jobs", timing, remark=f"{size / jobs:.0f} bytes a job")
    timing = bench.time([*archive, "--since", "1970-01-02"], runs=3)
    bench.record("`archive`, all of them again", timing)

    for words, config in [("without", bare), ("with", archived)]:
        week = bench.time([bench.memreport, "--user", sge.USER, "--config", config], runs=11)
        bench.record(f"One user, 7 days, {words} that archive", week)
    shutil.rmtree(folder)


def run(bench: harness.Bench) -> None:
    path = sge.accounting(bench)
    jobs = count_jobs(bench, path)
    time_exports(bench, path, jobs)
    time_archive(bench, path, jobs)

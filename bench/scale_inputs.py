"""The generated Grid Engine jobs, as each other kind of file."""

import csv
import json
import os
import pathlib
import subprocess
from collections.abc import Callable, Iterator

import harness

SACCT_HEADER = (
    "JobID|User|Account|Partition|State|ExitCode|Submit|Start|End|ElapsedRaw|AllocCPUS|NNodes|"
    "NTasks|ReqMem|MaxRSS|JobName\n"
)
# The places of fields in a colon-separated record.
WORDS = {"qname": 0, "hostname": 1, "group": 2, "owner": 3, "job_name": 4, "account": 6}
WORDS |= {"project": 31, "granted_pe": 33, "category": 39, "pe_taskid": 41}
NUMBERS = {"job_number": 5, "failed": 11, "exit_status": 12, "slots": 34, "task_number": 35}
TIMES = {"submission_time": 8, "start_time": 9, "end_time": 10}
RUSAGE = {"ru_wallclock": 13, "ru_utime": 14, "ru_stime": 15, "ru_maxrss": 16}
EUSAGE = {"cpu": 36, "mem": 37, "io": 38, "maxvmem": 42}


def json_lines(accounting: pathlib.Path) -> Iterator[str]:
    with accounting.open() as lines:
        for fields in (line.split(":") for line in lines if not line.startswith("#")):
            record: dict[str, object] = {
                name: fields[at] for name, at in WORDS.items() if fields[at] != "NONE"
            }
            record |= {name: int(fields[at]) for name, at in NUMBERS.items()}
            record |= {name: int(fields[at]) * 10**6 for name, at in TIMES.items()}
            record["usage"] = {
                "rusage": {name: float(fields[at]) for name, at in RUSAGE.items()},
                "eusage": {name: float(fields[at]) for name, at in EUSAGE.items()},
            }
            yield json.dumps(record, separators=(",", ":")) + "\n"


def sacct_lines(export: pathlib.Path) -> Iterator[str]:
    """Each job with a batch step."""
    yield SACCT_HEADER
    with export.open() as rows:
        for job in csv.DictReader(rows):
            number = job["job_id"].replace(".", "_")
            times = "|".join(job[name][:19] for name in ("submit", "start", "end"))
            run = f"{job['state']}|0:0|{times}|{job['elapsed_s']}|{job['cores']}|1"
            asked = f"{int(job['requested_bytes'] or 0) >> 20}M"
            owner = f"{job['user']}|{job['account']}|{job['partition']}"
            yield f"{number}|{owner}|{run}||{asked}||{job['job_name']}\n"
            yield f"{number}.batch||||{run}|1||{int(job['peak_bytes'] or 0) >> 10}K|batch\n"


def derived(
    source: pathlib.Path, path: pathlib.Path, write: Callable[[pathlib.Path], object]
) -> pathlib.Path:
    """path, written again if source is newer."""
    if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
        path.parent.mkdir(exist_ok=True)
        draft = path.with_name(path.name + ".part")
        write(draft)
        draft.replace(path)
    return path


def every_kind(bench: harness.Bench, accounting: pathlib.Path) -> dict[str, pathlib.Path]:
    def made(suffix: str, write: Callable[[pathlib.Path], object]) -> pathlib.Path:
        return derived(accounting, bench.work / "scale" / (accounting.name + suffix), write)

    def of_output(suffix: str, *command: harness.Word) -> pathlib.Path:
        def write(path: pathlib.Path) -> None:
            with path.open("wb") as out:
                subprocess.run(command, stdout=out, stderr=subprocess.DEVNULL, check=True)

        return made(suffix, write)

    def of_lines(suffix: str, lines: Iterator[str]) -> pathlib.Path:
        def write(path: pathlib.Path) -> None:
            with path.open("w") as out:
                out.writelines(lines)

        return made(suffix, write)

    export = of_output(".csv", bench.memreport, "export", "-c", os.devnull, "-i", accounting)
    return {
        "Grid Engine": accounting,
        "Grid Engine, gzip": of_output(".gz", "gzip", "-1c", accounting),
        "Grid Engine, JSON": of_lines(".jsonl", json_lines(accounting)),
        "`sacct` text": of_lines(".psv", sacct_lines(export)),
        "Job CSV": export,
    }

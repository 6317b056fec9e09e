"""Every kind of file, and memory where every job has a different name."""

import json
import pathlib

import harness
import scale_inputs
import sge

FLAT = "memory near flat"


def time_sources(bench: harness.Bench) -> None:
    for kind, path in scale_inputs.every_kind(bench, sge.accounting_1m(bench)).items():
        timing = bench.time([bench.memreport, "export", "--by", "workload", "-i", path], runs=3)
        bench.record(f"Advice for every workload, a year of 1 million records: {kind}", timing)


def unique_commands(bench: harness.Bench, path: pathlib.Path) -> dict[str, list[harness.Word]]:
    folder = bench.work / "scale"
    config = folder / "memreport.yaml"
    mail = {"from": "hpc@example.org", "domain": "example.org"}
    config.write_text(json.dumps({"state_dir": "state", "files": str(path), "mail": mail}))
    with path.open() as lines:
        records = (line.split(":") for line in lines if not line.startswith("#"))
        job = next(fields[5] for fields in records if fields[10] != "0")  # one that started
    piped = 'cat "$1" | "$0" job "$2" --input -'
    return {
        "A report": [bench.memreport, "--input", path],
        "`export --by workload`": [bench.memreport, "export", "--by", "workload", "--input", path],
        "`export --by workload,user`": [
            bench.memreport,
            "export",
            "-b",
            "workload,user",
            "-i",
            path,
        ],
        "`job` on a pipe": ["sh", "-c", piped, bench.memreport, path, job],
        "`mail --dry-run`": [bench.memreport, "mail", "-c", config, "--dry-run", folder / "mail"],
    }


def time_unique_names(bench: harness.Bench) -> None:
    tenth = sge.generated(bench, "accounting-unique-tenth", sge.RECORDS // 10, unique_names=True)
    small = {
        work: bench.time(command, runs=1) for work, command in unique_commands(bench, tenth).items()
    }
    for work, command in unique_commands(bench, sge.accounting_unique(bench)).items():
        remark = f"{harness.spell(small[work].seconds)}, {small[work].megabytes:.0f} MB for a tenth"
        timing = bench.time(command, runs=1)
        bench.record(f"{work}, every job named differently", timing, FLAT, remark)


def run(bench: harness.Bench) -> None:
    time_sources(bench)
    time_unique_names(bench)

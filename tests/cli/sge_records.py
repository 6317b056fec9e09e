"""Builds Grid Engine accounting records for tests."""

import json

MIB = 1 << 20
GIB = 1 << 30
NOON = 1739188800  # 2025-02-10 12:00 UTC

CLASSIC = (
    "qname hostname group owner job_name job_number account priority submission_time start_time "
    "end_time failed exit_status ru_wallclock ru_utime ru_stime ru_maxrss "
    + "unused "
    * 14
    + "project department granted_pe slots task_number cpu mem io category iow pe_taskid maxvmem "
    "arid ar_submission_time"
).split()
UNIVA = [*CLASSIC, "job_class", "deleted_by", "maxrss", "maxpss", "submit_host", "cwd", "command"]
TIMES = ("submission_time", "start_time", "end_time")

USUAL = {
    "qname": "all.q",
    "hostname": "node1",
    "group": "bio",
    "owner": "ann",
    "job_name": "work",
    "job_number": 1,
    "account": "sge",
    "submission_time": NOON - 60,
    "start_time": NOON,
    "end_time": NOON + 300,
    "project": "NONE",
    "department": "science",
    "granted_pe": "NONE",
    "slots": 1,
    "ru_utime": 250.5,
    "cpu": 250.5,
    "mem": 100.25,
    "category": "-l mem_free=4G",
    "pe_taskid": "NONE",
    "maxvmem": GIB,
    "deleted_by": "NONE",
}


def header(version="8.1.9"):
    return f"# Version: {version}\n# \n# DO NOT MODIFY THIS FILE MANUALLY!\n# \n"


def scaled(changes, factor):
    values = USUAL | changes
    return values | {name: values[name] * factor for name in TIMES}


def record(**changes):
    values = USUAL | changes
    return ":".join(str(values.get(name, 0)) for name in CLASSIC) + "\n"


def univa(**changes):
    values = scaled(changes, 1000)
    return ":".join(str(values.get(name, 0)) for name in UNIVA) + "\n"


def jsonl(**changes):
    values = scaled(changes, 1_000_000)
    rusage = {name: values.pop(name) for name in list(values) if name.startswith("ru_")}
    eusage = {name: values.pop(name, 0.0) for name in ("cpu", "mem", "maxvmem", "maxrss")}
    values["usage"] = {"rusage": rusage, "eusage": eusage}
    return json.dumps(values, separators=(",", ":")) + "\n"


def write_config(folder, text):
    path = folder / "memreport.yaml"
    path.write_text(f"state_dir: {folder / 'state'}\ngridengine: {text}\n")
    return path

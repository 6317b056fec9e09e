"""What "memreport run" costs a command, and how fast PBS logs are read."""

import json
import os
import pathlib
import random
import shutil
import subprocess
import time

import harness

PBS_JOBS = 1_000_000
PBS_DAYS = 1095
PBS_LAST_DAY = 1_767_139_200  # 31 December 2025
DAY = 86_400
HOLD_SECONDS = 20

# What is run, the mode of tests/programs/hold.c, and the MiB of one block.
COMMANDS = [
    ("one process of 100 MiB", "one", 100),
    ("four processes of 1.5 GiB", "four", 1536),
    ("four processes sharing 4 GiB", "shared", 4096),
    ("four busy forks of a 4 GiB parent", "churning", 4096),
    ("128 processes of 8 MiB", "many", 8),
]


def own_cpu_seconds(pid: int) -> float:
    """Of an ended process that has not been waited for, start-up included and children not."""
    return int(pathlib.Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def cost_of_run(bench: harness.Bench, work: str, mode: str, mib: int) -> None:
    hold = bench.memreport.parent / "tests" / "programs" / "hold"
    size = max(round(mib * min(bench.scale, 1)), 1)
    command = [str(bench.memreport), "run", "--config", os.devnull, "--format", "json"]
    command += ["--log", str(bench.work / "samples.csv")]
    command += ["--", str(hold), mode, str(size), str(HOLD_SECONDS)]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        cpu_seconds = own_cpu_seconds(process.pid)
        peak = json.loads(process.communicate()[1])["peak_bytes"]
    row = (
        f"| `run`, {work} | {cpu_seconds / seconds:.2%} of a core over {seconds:.0f} s; "
        f"peak {peak / 2**20:,.0f} MiB | under 1% |"
    )
    bench.figures.append(row)
    print(row, flush=True)


def job_records(rng: random.Random, number: int, end: int) -> str:
    """A job's Q, S and E records, as PBS Pro writes them."""
    user = int(rng.paretovariate(0.6)) % 400
    kind = rng.randrange(6)
    chunks = 1 if kind else rng.choice([2, 4])
    cores = (1, 4, 8, 16)[(user + kind) % 4]
    gib = (2, 8, 16, 64)[(user * 3 + kind) % 4]
    elapsed = int(rng.lognormvariate(7, 1.5)) % DAY + 1
    start = end - elapsed
    used_kb = int(chunks * gib * 2**20 * rng.uniform(0.1, 0.15) * (kind + 1))
    hosts = [f"n{rng.randrange(900):03}" for _ in range(chunks)]
    head = time.strftime("%m/%d/%Y %H:%M:%S", time.gmtime(end))
    who = (
        f'user=u{user} group=g{user % 40} account="p{user % 90}" project=_pbs_project_default '
        f"jobname=step{'abcdef'[kind]}_{rng.randrange(999)} queue=workq ctime={start - 60} "
        f"qtime={start - 60} etime={start - 60}"
    )
    where = (
        f"start={start} exec_host={'+'.join(f'{host}/0*{cores}' for host in hosts)} exec_vnode="
        + "+".join(f"({host}:ncpus={cores}:mem={gib * 2**20}kb)" for host in hosts)
    )
    asked = (
        f"Resource_List.mem={chunks * gib}gb Resource_List.ncpus={chunks * cores} "
        f"Resource_List.nodect={chunks} Resource_List.place=scatter "
        f"Resource_List.select={chunks}:ncpus={cores}:mem={gib}gb Resource_List.walltime=24:00:00"
    )
    clock = time.strftime("%H:%M:%S", time.gmtime(elapsed))
    used = (
        f"session={number % 99991} end={end} Exit_status={int(rng.random() < 0.05)} "
        f"resources_used.cpupercent=98 resources_used.cput={clock} resources_used.mem={used_kb}kb "
        f"resources_used.ncpus={chunks * cores} resources_used.vmem={used_kb * 3}kb "
        f"resources_used.walltime={clock} run_count=1"
    )
    return (
        f"{head};Q;{number}.head;queue=workq\n{head};S;{number}.head;{who} {where} {asked}\n"
        f"{head};E;{number}.head;{who} {where} {asked} {used}\n"
    )


def generate_logs(bench: harness.Bench) -> pathlib.Path:
    a_day = max(round(PBS_JOBS * bench.scale / PBS_DAYS), 1)
    folder = bench.work / f"pbs-{a_day}"
    if (folder / "complete").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    rng = random.Random(4)
    for day in range(PBS_DAYS):
        midnight = PBS_LAST_DAY - (PBS_DAYS - 1 - day) * DAY
        with (folder / time.strftime("%Y%m%d", time.gmtime(midnight))).open("w") as log:
            for i in range(a_day):
                log.write(job_records(rng, day * a_day + i + 1, midnight + i * DAY // a_day))
    (folder / "complete").touch()
    return folder


def speed_of_pbs(bench: harness.Bench) -> None:
    folder = generate_logs(bench)
    config = bench.work / "pbs.yaml"
    config.write_text(f"pbs:\n  accounting: {json.dumps(str(folder / '2*'))}\n")
    site: list[harness.Word] = [bench.memreport, "--config", config]
    jobs = f"{PBS_JOBS * bench.scale:,.0f} jobs in {PBS_DAYS:,} daily logs"
    week = [*site, "--user", "u3", "--since", "2025-12-25", "--days", "7"]

    def forget() -> None:
        shutil.rmtree(bench.work / "cache", ignore_errors=True)

    whole = bench.time([*site, "--all-users", "--since", "2020-01-01"])
    bench.record(f"PBS, all users, {jobs}", whole)
    bench.record("PBS, one user's week, first time", bench.time(week, runs=3, before=forget))
    bench.record("PBS, the same again", bench.time(week))
    bench.record("PBS, one job", bench.time([*site, "job", "1000"]))


def run(bench: harness.Bench) -> None:
    bench.work.mkdir(parents=True, exist_ok=True)
    speed_of_pbs(bench)
    for work, mode, mib in COMMANDS:
        cost_of_run(bench, work, mode, mib)

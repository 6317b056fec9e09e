"""Time `memreport backtest` on a million jobs."""

import pathlib
import random
import string

import harness

JOBS = 1_000_000
DAYS = 90
USERS = 500
FIRST_SUBMIT = 1_735_689_600
HEADER = "job_id,user,job_name,submit,start,end,cores,nodes,requested_bytes,peak_bytes,state\n"


def generate(path: pathlib.Path, jobs: int) -> None:
    """Writes batches of like jobs, in no order of time, over 40 workloads for each user."""
    dice = random.Random(3)
    workloads = [
        (
            f"user{user}",
            "".join(dice.choices(string.ascii_lowercase, k=8)),
            dice.choice([1, 1, 2, 4, 8, 32]),
            dice.choice([1, 2, 4, 8, 16]) << 30,
            dice.uniform(0.02, 0.8),
        )
        for user in range(USERS)
        for _ in range(40)
    ]
    draft = path.with_suffix(".tmp")
    with draft.open("w") as out:
        out.write(HEADER)
        written = 0
        while written < jobs:
            user, name, cores, per_core, fullness = dice.choice(workloads)
            submit = FIRST_SUBMIT + dice.randrange(DAYS * 86400)
            for task in range(min(int(dice.paretovariate(1.2)), 2000, jobs - written)):
                written += 1
                start = submit + dice.randrange(3600)
                end = start + 1 + int(dice.lognormvariate(7, 1.5))
                request = cores * per_core
                peak = int(request * fullness * dice.lognormvariate(0, 0.1))
                state = "OUT_OF_MEMORY" if peak > request else "COMPLETED"
                out.write(
                    f"{written},{user},{name}_S{task}_run3,{submit},{start},{end},{cores},1,"
                    f"{request},{min(peak, request)},{state}\n"
                )
    draft.rename(path)


def run(bench: harness.Bench) -> None:
    jobs = round(JOBS * bench.scale)
    path = bench.work / "backtest" / f"jobs-{jobs}.csv"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        generate(path, jobs)
    timing = bench.time([bench.memreport, "backtest", "--input", path], runs=3)
    bench.record(f"`backtest`, {jobs:,} jobs from CSV", timing, "5 s")

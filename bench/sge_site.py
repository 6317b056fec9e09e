"""A seeded Grid Engine site: a year of Son of Grid Engine accounting records, ending now."""

import collections
import dataclasses
import itertools
import math
import pathlib
import random
import string
import time
from collections.abc import Iterator

DAY = 86400
DAYS = 365
USERS = 600
MIB = 1 << 20
GIB = 1 << 30
HEADER = "# Version: 8.1.9\n# \n# DO NOT MODIFY THIS FILE MANUALLY!\n# \n"
GROUPS = ["astro", "biochem", "climate", "genomics", "materials", "neuro", "physics", "stats"]
PROGRAMS = [
    "align", "assemble", "blast", "bootstrap", "call_variants", "dock", "fastqc", "fit_model",
    "freesurfer", "gromacs_md", "lammps", "mcmc", "merge_bams", "render", "simulate", "train",
]  # fmt: skip
HOSTS = [f"node{rack:02}-{unit:02}" for rack in range(12) for unit in range(32)]

Record = tuple[int, str]  # its end time, and its line


@dataclasses.dataclass(frozen=True)
class Workload:
    """What one user submits again and again."""

    user: str
    group: str
    name: str  # with {} where a run's number goes
    queue: str
    environment: str
    slots: int
    tasks: int  # the most in one array
    seconds: float
    time_limit: int
    peak: float
    busy: float
    memory_limit: float  # infinite unless enforced
    category: str


def user_name(rank: int) -> str:
    """Users are numbered from the busiest."""
    return f"user{rank:03}"


def make_workload(rng: random.Random, rank: int) -> Workload:
    group = GROUPS[rank % len(GROUPS)]
    environment, slots = rng.choices(
        [("NONE", 1), ("smp", rng.choice([2, 4, 8, 16])), ("mpi", rng.choice([32, 64, 128]))],
        [70, 27, 3],
    )[0]
    tasks = rng.choice([1, 1, 1, 1, 10, 50, 200]) if slots <= 8 else 1
    seconds = min(rng.lognormvariate(7.3 if tasks == 1 else 6.0, 1.4) + 5, 4 * DAY)
    time_limit = next(hours * 3600 for hours in (1, 4, 12, 48, 336) if hours * 1800 > seconds)
    asked = rng.choice([1, 2, 2, 4, 4, 4, 8, 8, 16])
    resource = rng.choices(["mem_per_core", "h_vmem", "mem_free", ""], [55, 25, 12, 8])[0]
    requests = [f"h_rt={time_limit}"] + [f"{resource}={asked}G"] * bool(resource)
    queue = "short.q" if time_limit <= 4 * 3600 else "long.q"
    category = f"-U {group} -l {','.join(sorted(requests))}"
    return Workload(
        user=user_name(rank),
        group=group,
        name=rng.choice(PROGRAMS) + rng.choice(["", ".sh", "_{}", "_sample{}", "_run{}.sh"]),
        queue=queue,
        environment=environment,
        slots=slots,
        tasks=tasks,
        seconds=seconds,
        time_limit=time_limit,
        peak=asked * GIB * slots * min(rng.lognormvariate(-1.5, 0.9), 0.95),
        busy=rng.uniform(0.9 if environment == "mpi" else 0.4, 0.99),
        memory_limit=asked * GIB * slots if resource == "h_vmem" else math.inf,
        category=category + f" -pe {environment} {slots}" * (slots > 1),
    )


def run_records(
    rng: random.Random, work: Workload, job: str, submit: int, task: int
) -> list[Record]:
    """The records of one run. job is the name and number, as the file has them."""
    draw = rng.random
    start = submit + 2 + int(900 * draw() ** 3) + 3 * task
    seconds = int(work.seconds * (0.5 + draw()))
    peak = work.peak * (0.8 + 0.3 * draw()) + 4 * MIB
    outcome = "0:0"
    luck = draw()
    if peak > work.memory_limit:
        outcome, peak, seconds = "37:137", work.memory_limit * 1.01, seconds // 2
    elif luck < 0.03:
        outcome, peak, seconds = "0:1", peak * draw(), seconds // 8
    elif luck < 0.04:
        outcome, seconds = "100:137", seconds // 3
    elif luck < 0.043:
        outcome, seconds = "37:137", work.time_limit + 1
    end = start + seconds
    times = f"{start}:{end}"
    if luck > 0.997:
        outcome, times, end, seconds, peak = "26:0", "0:0", start, 0, 0

    # A tightly integrated job leaves a record for each other host, and then the master's.
    hosts = work.slots // 16 if work.environment == "mpi" and seconds else 1
    first_host = int(draw() * len(HOSTS))
    peak /= hosts
    cpu = seconds * work.slots * work.busy / hosts * (0.98 + 0.02 * draw())
    largest = peak / 16 if hosts > 1 else peak * 0.995
    noise = int(draw() * 9e6)
    usage = (
        f"{job}:sge:0:{submit}:{times}:{outcome}:{seconds}:{cpu * 0.97:f}:{cpu * 0.03:f}:"
        f"{int(largest) >> 10}.000000:0:0:0:0:{noise}:{noise % 97}:0:{noise >> 4}.000000:"
        f"{noise >> 6}:0:0:0:{noise >> 7}:{noise >> 9}:{work.group}:defaultdepartment:"
        f"{work.environment}:{work.slots}:{task}:{cpu:f}:{cpu * largest * 0.8 / GIB:f}:"
        f"{luck * 9:f}:{work.category}:0.000000"
    )
    records = []
    for index in range(hosts - 1, -1, -1):
        host = HOSTS[first_host - index]
        part = f"1.{host}" if index else "NONE"
        line = (
            f"{work.queue}:{host}:{work.group}:{work.user}:{usage}:{part}:{int(peak)}.000000:0:0\n"
        )
        records.append((end, line))
    return records


def submit_day(
    rng: random.Random, works: Iterator[Workload], numbers: Iterator[int], count: int, unique: bool
) -> Iterator[tuple[Workload, list[str]]]:
    """About count runs, as workloads with the name and number of each of their runs."""
    while count > 0:
        work = next(works)
        number = next(numbers) % 9_999_999 + 1
        runs = 1 if work.tasks == 1 else min(rng.randint(work.tasks // 2, work.tasks), count)
        names = [work.name.format(number % 977)] * runs
        if unique:
            names = ["".join(rng.choices(string.ascii_lowercase, k=12)) for _ in names]
        count -= runs * (work.slots // 16 if work.environment == "mpi" else 1)
        yield work, [f"{name}:{number}" for name in names]


def busy_workloads(rng: random.Random) -> Iterator[Workload]:
    """An endless choice, in which a few users submit most of the jobs."""
    works: list[Workload] = []
    weights: list[float] = []
    for rank in range(1, USERS + 1):
        own = [make_workload(rng, rank) for _ in range(rng.randint(2, 12))]
        shares = [rng.random() + 0.1 for _ in own]
        works += own
        weights += [
            s / sum(shares) / (rank + 2) / w.tasks for s, w in zip(shares, own, strict=True)
        ]
    while True:
        yield from rng.choices(works, weights, k=10_000)


def lines(records: int, unique_names: bool, now: int) -> Iterator[str]:
    """Lines in order of arrival, which is nearly that of their end times."""
    rng = random.Random(2011)
    works = busy_workloads(rng)
    numbers = itertools.count(1_200_000)
    first = now - DAYS * DAY
    pending: dict[int, list[Record]] = collections.defaultdict(list)
    for day in range(DAYS):
        count = round(records / DAYS * (0.65 if day % 7 > 4 else 1.14))
        batch = list(submit_day(rng, works, numbers, count, unique_names))
        for place, (work, jobs) in enumerate(batch):
            submit = first + day * DAY + place * DAY // len(batch)
            for task, job in enumerate(jobs, start=int(work.tasks > 1)):
                run = run_records(rng, work, job, submit, task)
                delay = 3 * DAY if rng.random() < 1e-5 else 0  # a host that was cut off
                pending[(run[0][0] + delay - first) // DAY] += run
        yield from (line for _, line in sorted(pending.pop(day, []), key=lambda r: r[0]))


def write(path: pathlib.Path, records: int, unique_names: bool = False) -> None:
    """Writes about so many records. With unique_names no two jobs form a workload."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    with draft.open("w") as out:
        out.write(HEADER)
        out.writelines(lines(records, unique_names, int(time.time())))
    draft.replace(path)

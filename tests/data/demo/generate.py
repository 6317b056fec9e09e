"""Write week.psv.gz: an invented week at a small site, as `sacct -P` would print it."""

import dataclasses
import datetime
import gzip
import pathlib
import random
from collections.abc import Iterator

MONDAY = datetime.datetime(2026, 11, 2)
WEEK_S = 7 * 86400
HEADER = (
    "JobID|JobName|User|Account|Partition|State|Submit|Start|End|Elapsed|NNodes|AllocCPUS|NTasks"
    "|ReqMem|MaxRSS|TotalCPU|AllocTRES|TRESUsageInTot"
)
ACCOUNTS = {
    "genomics": ["alice", "dave", "heidi"],
    "physics": ["bob", "frank"],
    "chemistry": ["carol", "ivan"],
    "climate": ["erin", "judy"],
    "vision": ["grace"],
}


@dataclasses.dataclass
class Workload:
    user: str
    name: str  # {} takes the run's number
    runs: int
    cores: int
    asked: str  # as ReqMem: per CPU (c) or per node (n)
    peak_gib: float  # the whole job's median
    spread: float
    hours: float
    cpu: float
    partition: str = "compute"
    nodes: int = 1
    tasks: int = 0  # started by srun
    array: int = 1  # tasks for each submission


WORKLOADS = [
    Workload("alice", "align_{}", 388, 4, "16Gc", 9.6, 0.08, 0.6, 0.86),
    Workload("alice", "assemble", 3, 8, "4Gc", 41, 0.25, 5, 0.7),
    Workload("alice", "qc", 21, 1, "2Gc", 1.7, 0.03, 0.3, 0.95),
    Workload("dave", "nf-STAR_ALIGN_(sample{})", 96, 12, "72Gn", 33, 0.04, 0.9, 0.8),
    Workload("dave", "nf-MARKDUPLICATES_(sample{})", 96, 2, "36Gn", 7, 0.12, 0.7, 0.55),
    Workload("dave", "nf-FASTQC_(sample{})", 96, 2, "12Gn", 0.6, 0.05, 0.1, 0.8),
    Workload("heidi", "call_variants", 300, 2, "8Gc", 5.2, 0.2, 1.4, 0.9, array=100),
    Workload("heidi", "metaspades_{}", 9, 32, "900Gn", 430, 0.25, 14, 0.6, "bigmem"),
    Workload("bob", "lattice_b{}", 26, 128, "2Gc", 140, 0.03, 9, 0.98, nodes=2, tasks=128),
    Workload("bob", "analyse", 40, 1, "32Gn", 2.4, 0.15, 1.2, 0.97),
    Workload("frank", "toy_mc", 800, 1, "4Gc", 0.45, 0.06, 2.2, 0.99, array=200),
    Workload("carol", "relax_{}", 70, 32, "3Gc", 68, 0.1, 4, 0.96, tasks=32),
    Workload("carol", "ccsd_{}", 7, 16, "480Gn", 395, 0.06, 19, 0.8, "bigmem"),
    Workload("ivan", "md_rep{}", 48, 16, "64Gn", 5.5, 0.03, 11, 0.97),
    Workload("erin", "ocean_y{}", 14, 192, "2Gc", 290, 0.02, 7, 0.94, nodes=3, tasks=192),
    Workload("erin", "regrid_{}", 120, 1, "24Gn", 16, 0.16, 0.5, 0.7),
    Workload("judy", "interactive", 12, 4, "64Gn", 6, 0.9, 5, 0.08),
    Workload("judy", "downscale_{}", 60, 8, "128Gn", 46, 0.14, 2.5, 0.62),
    Workload("grace", "train_seed{}", 34, 8, "64Gn", 27, 0.08, 8, 0.5, "gpu"),
]


def clock(seconds: float) -> str:
    days, rest = divmod(int(seconds), 86400)
    return f"{f'{days}-' if days else ''}{rest // 3600:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def stamp(seconds: float) -> str:
    return (MONDAY + datetime.timedelta(seconds=int(seconds))).isoformat()


def job_rows(work: Workload, job_id: str, run: int, submit: int, rng: random.Random) -> list[str]:
    asked_gib = int(work.asked[:-2]) * (work.cores if work.asked[-1] == "c" else work.nodes)
    peak_gib = work.peak_gib * rng.lognormvariate(0, work.spread)
    seconds = int(work.hours * 3600 * rng.lognormvariate(0, 0.25))
    state = "COMPLETED"
    if peak_gib > asked_gib:
        state, peak_gib, seconds = "OUT_OF_MEMORY", asked_gib * 0.999, seconds // 3
    elif rng.random() < 0.01:
        state, peak_gib, seconds = "FAILED", 0, rng.randint(2, 20)
    start = submit + int(rng.expovariate(1 / (120 + 18 * asked_gib / work.nodes)))
    if start + seconds >= WEEK_S:
        return []

    account = next(name for name, users in ACCOUNTS.items() if work.user in users)
    times = f"{stamp(start)}|{stamp(start + seconds)}|{clock(seconds)}"
    cpu = clock(seconds * work.cores * min(work.cpu * rng.uniform(0.95, 1.05), 0.995))
    gpus = "gres/gpu=1," if work.partition == "gpu" else ""
    tres = f"cpu={work.cores},{gpus}mem={asked_gib}G,node={work.nodes}"

    def step(name: str, nodes: int, tasks: int, gib: float, used: str) -> str:
        total = int(gib * 1024**2)
        largest = total if tasks == 1 else int(total / tasks * 1.04)
        return (
            f"{job_id}.{name}|{name}||{account}||{state}|{stamp(start)}|{times}|{nodes}"
            f"|{work.cores // work.nodes * nodes}|{tasks}|{work.asked}|{largest}K|{used}"
            f"||mem={total}K"
        )

    rows = [
        f"{job_id}|{work.name.format(run)}|{work.user}|{account}|{work.partition}|{state}"
        f"|{stamp(submit)}|{times}|{work.nodes}|{work.cores}||{work.asked}||{cpu}|{tres}|"
    ]
    if not work.tasks:
        return [*rows, step("batch", 1, 1, peak_gib, cpu)]
    shell = step("batch", 1, 1, 0.012 if peak_gib else 0, "00:00:00")
    return [*rows, shell, step("0", work.nodes, work.tasks, peak_gib, cpu)]


def week(rng: random.Random) -> Iterator[str]:
    submissions = []
    for work in WORKLOADS:
        for _ in range(work.runs // work.array):
            day = rng.choices(range(7), weights=[5, 6, 6, 6, 5, 2, 1])[0]
            hour = min(max(rng.gauss(13, 4), 0), 23.9)
            submissions.append((int((day * 24 + hour) * 3600), work))
    runs = dict.fromkeys((work.name for work in WORKLOADS), 0)
    number = 481000
    yield HEADER
    for submit, work in sorted(submissions, key=lambda pair: pair[0]):
        runs[work.name] += 1
        for task in range(work.array):
            job_id = f"{number}_{task}" if work.array > 1 else str(number)
            yield from job_rows(work, job_id, runs[work.name], submit + task * 90, rng)
        number += work.array


if __name__ == "__main__":
    text = "".join(f"{row}\n" for row in week(random.Random(11)))
    target = pathlib.Path(__file__).with_name("week.psv.gz")
    target.write_bytes(gzip.compress(text.encode(), mtime=0))

"""A seeded history of a Slurm site, as rows for slurmdbd's own tables."""

import dataclasses
import itertools
import pathlib
import random
from typing import TextIO

DAY = 86400
END = 1_767_225_600  # 2026-01-01T00:00:00Z
DAYS = 70
USERS = [f"user{number:03}" for number in range(500)]
FIRST_UID = 2001
BUSY_USER = USERS[0]
BUSY_SHARE = 0.034
NO_VAL = 4294967294
PER_CPU = 1 << 63
BATCH, EXTERN = -5, -4
COMPLETED, CANCELLED, FAILED, TIMEOUT, OUT_OF_MEMORY = 3, 4, 5, 6, 11
TOOLS = ["align", "assemble", "call", "fit", "md", "relax", "render", "scan", "sort", "train"]

JOB_COLUMNS = """job_db_inx, id_job, id_array_job, id_array_task, id_assoc, id_user, id_group,
    account, job_name, `partition`, state, time_submit, time_eligible, time_start, time_end,
    cpus_req, mem_req, nodes_alloc, nodelist, node_inx, tres_alloc, tres_req, work_dir, submit_line,
    id_qos, id_resv, id_wckey, het_job_id, het_job_offset, priority, state_reason_prev, timelimit"""
STEP_COLUMNS = """job_db_inx, id_step, step_name, state, task_cnt, nodes_alloc, nodelist, node_inx,
    time_start, time_end, user_sec, sys_sec, tres_alloc, @task, tres_usage_in_max,
    tres_usage_in_tot"""
# The rest of a step's row, so that it is as wide as a real one.
STEP_FILLING = ", ".join(
    [f"tres_usage_in_{kind} = @task" for kind in ("min", "ave")]
    + [f"tres_usage_out_{kind} = '3=0,6=14833'" for kind in ("min", "max", "ave", "tot")]
    + [
        f"tres_usage_{way}_{kind}_{place} = '{value}'"
        for way, value in (("in", "1=0,2=0,3=0,6=0,7=0,8=0"), ("out", "3=0,6=0"))
        for kind in ("min", "max")
        for place in ("taskid", "nodeid")
    ]
)


@dataclasses.dataclass(frozen=True)
class Workload:
    name: str
    cpus: int
    nodes: int
    mib_per_cpu: int
    per_cpu: bool
    share_used: float
    seconds: float
    steps: int

    @classmethod
    def draw(cls, rng: random.Random) -> "Workload":
        cpus = rng.choice([1, 1, 1, 2, 4, 4, 8, 16, 32, 64])
        return cls(
            name=f"{rng.choice(TOOLS)}_{rng.choice(TOOLS)}",
            cpus=cpus,
            nodes=max(cpus // 32, 1),
            mib_per_cpu=rng.choice([1000, 2048, 4096, 8192, 16384]),
            per_cpu=rng.random() < 0.5,
            share_used=rng.betavariate(1.5, 4),
            seconds=rng.lognormvariate(7, 1.3),
            steps=rng.choice([0, 0, 0, 0, 0, 0, 1, 1, 1, 3]),
        )


def usage(size: int, cpu_s: int) -> str:
    return f"1={cpu_s * 1000},2={size},3=0,6={size // 7},7={size * 5 // 4},8=0"


class History:
    """Writes jobs in the order of their submission, as slurmdbd does."""

    def __init__(self, jobs: TextIO, steps: TextIO) -> None:
        self.rng = random.Random(2205)
        self.jobs = jobs
        self.steps = steps
        self.count = 0
        self.workloads = [[Workload.draw(self.rng) for _ in range(8)] for _ in USERS]

    def write(self, total: int) -> None:
        others = [1 / (rank + 20) for rank in range(1, len(USERS))]
        weights = list(itertools.accumulate([sum(others) * BUSY_SHARE / (1 - BUSY_SHARE), *others]))
        while self.count < total:
            (user,) = self.rng.choices(range(len(USERS)), cum_weights=weights)
            work = self.rng.choice(self.workloads[user])
            submit = END - DAYS * DAY + self.count * DAYS * DAY // total
            tasks = self.rng.randint(2, 20) if self.rng.random() < 0.05 else 1
            array = self.count + 1 if tasks > 1 else 0
            for task in range(min(tasks, total - self.count)):
                self.write_job(user, work, submit, (array, task if array else NO_VAL))

    def write_job(self, user: int, work: Workload, submit: int, array: tuple[int, int]) -> None:
        self.count += 1
        rng = self.rng
        start = submit + int(rng.expovariate(1 / 600))
        end = start + 1 + int(min(work.seconds * rng.lognormvariate(0, 0.5), 2 * DAY))
        mib = work.mib_per_cpu * work.cpus
        peak = int(work.share_used * rng.lognormvariate(0, 0.2) * mib * 1024) * 1024
        state = rng.choice([CANCELLED, FAILED, TIMEOUT]) if rng.random() < 0.1 else COMPLETED
        if peak > mib << 20:
            state, peak = OUT_OF_MEMORY, mib << 20
        first = rng.randrange(100, 900)
        nodes = f"n{first}\t{first}" if work.nodes == 1 else f"n[{first}-{first + 1}]\t{first}"
        asked = work.mib_per_cpu | PER_CPU if work.per_cpu else mib // work.nodes
        tres = f"1={work.cpus},2={mib},4={work.nodes},5={work.cpus}"
        uid = FIRST_UID + user
        self.jobs.write(
            f"{self.count}\t{self.count}\t{array[0]}\t{array[1]}\t{1000 + user}\t{uid}\t{uid}\t"
            f"group{user // 10}\t{work.name}_{submit % 997}\tmain\t{state}\t"
            f"{submit}\t{submit}\t{start}\t{end}\t{work.cpus}\t{asked}\t{work.nodes}\t{nodes}\t"
            f"{tres}\t{tres}\t/home/{USERS[user]}/{work.name}\tsbatch {work.name}.sh\t"
            f"1\t0\t0\t0\t{NO_VAL}\t1000\t0\t2880\n"
        )

        def write_step(
            number: int, name: str, tasks: int, times: tuple[int, int], size: int
        ) -> None:
            cpu_s = (times[1] - times[0]) * work.cpus * 4 // 5 if size == peak else 0
            task = size // tasks
            self.steps.write(
                f"{self.count}\t{number}\t{name}\t{state if size == peak else COMPLETED}\t{tasks}\t"
                f"{min(work.nodes, tasks)}\t{nodes}\t{times[0]}\t{times[1]}\t{cpu_s}\t"
                f"{cpu_s // 50}\t{tres}\t{usage(task, cpu_s)}\t"
                f"{usage(min(task * 9 // 8, size), cpu_s)}\t{usage(size, cpu_s)}\n"
            )

        write_step(BATCH, "batch", 1, (start, end), 12 << 20 if work.steps else peak)
        write_step(EXTERN, "extern", work.nodes, (start, end), 1 << 20)
        for step in range(work.steps):
            share = (end - start) // work.steps
            times = (start + step * share, start + (step + 1) * share)
            write_step(step, work.name, work.cpus, times, peak)


def load_script(folder: pathlib.Path, total: int) -> str:
    """Writes the rows into folder, and returns the SQL that loads them into the cluster "lab"."""
    with (folder / "jobs.tsv").open("w") as jobs, (folder / "steps.tsv").open("w") as steps:
        History(jobs, steps).write(total)
    associations = ", ".join(
        f"(0, {1000 + index}, '{user}', 'group{index // 10}', {9 + 2 * index}, {10 + 2 * index})"
        for index, user in enumerate(USERS)
    )
    return f"""
        SET unique_checks = 0, foreign_key_checks = 0;
        INSERT INTO lab_assoc_table (creation_time, id_assoc, `user`, acct, lft, rgt)
            VALUES {associations};
        LOAD DATA INFILE '{folder}/jobs.tsv' INTO TABLE lab_job_table ({JOB_COLUMNS});
        LOAD DATA INFILE '{folder}/steps.tsv' INTO TABLE lab_step_table ({STEP_COLUMNS})
            SET {STEP_FILLING};
        ANALYZE TABLE lab_job_table, lab_step_table;
    """

"""Time composing 2,000 messages against only reading their 100,000 jobs."""

import json
import pathlib
import random

import harness

USERS = 2_000
JOBS_EACH = 50
NIGHT = 1_767_578_400
NAMES = ["align", "assemble", "fold", "train", "relax", "call_variants", "mesh", "sweep"]
HEADER = "job_id,user,job_name,submit,start,end,cores,nodes,requested_bytes,peak_bytes,state\n"


def generate(path: pathlib.Path, users: int) -> None:
    """A week in which every user is due a message, with five workloads and sometimes a kill."""
    dice = random.Random(5)
    rows: list[str] = []
    for user in range(users):
        shapes = [(name, dice.choice([4, 8, 16])) for name in dice.sample(NAMES, 5)]
        for task in range(JOBS_EACH):
            name, cores = dice.choice(shapes)
            end = NIGHT - dice.randrange(1, 7 * 86400)
            start = end - dice.randrange(3600, 8 * 3600)
            request = cores * 8 << 30
            killed = dice.random() < 0.005
            peak = request if killed else int(request * dice.uniform(0.1, 0.3))
            rows.append(
                f"{len(rows) + 1},user{user},{name}_{task},{start},{start},{end},{cores},1,"
                f"{request},{peak},{'OUT_OF_MEMORY' if killed else 'COMPLETED'}\n"
            )
    dice.shuffle(rows)
    path.write_text(HEADER + "".join(rows))


def run(bench: harness.Bench) -> None:
    users = max(round(USERS * bench.scale), 1)
    folder = bench.work / "mail" / str(users)
    folder.mkdir(parents=True, exist_ok=True)
    generate(folder / "jobs.csv", users)
    mail = {"from": "hpc@example.org", "domain": "example.org", "max_messages": users}
    config = folder / "memreport.yaml"
    config.write_text(json.dumps({"state_dir": "state", "files": "jobs.csv", "mail": mail}))

    week: list[harness.Word] = ["--config", config, "--days", "7", "--until", str(NIGHT)]
    reading = bench.time([bench.memreport, "--all-users", *week])
    composing = bench.time([bench.memreport, "mail", "--dry-run", folder / "out", *week])
    messages = len(list((folder / "out").glob("*.eml")))
    if messages != users:
        raise RuntimeError(f"expected {users} messages, found {messages}")
    bench.record(
        f"`mail --dry-run`, {messages:,} messages from {users * JOBS_EACH:,} jobs",
        composing,
        "2 s more than reading",
        f"{harness.spell(composing.seconds - reading.seconds)} more than reading them",
    )

"""Job CSV for the capacity tests."""

import csv
import io
import random

MIB = 1 << 20
GIB = 1 << 30
HOUR = 3600
DAY = 86400
START = 1_767_225_600  # 1 January 2026, 00:00 UTC


def job(start=0, hours=100, **fields):
    """A finished job of one core on one node; start is in hours. None leaves a field empty."""
    begin = START + round(start * HOUR)
    plain = {"user": "ana", "job_name": "bash", "state": "COMPLETED", "cores": 1, "nodes": 1}
    times = {"submit": begin, "start": begin, "end": begin + round(hours * HOUR)}
    return plain | times | {"requested_bytes": 4 * GIB, "peak_bytes": GIB} | fields


def as_csv(jobs):
    rows = [{"job_id": number} | each for number, each in enumerate(jobs, 1)]
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def mixed_site(count, days=100, seed=1):
    """Jobs of every sort: both kinds of peak, kills, gaps in the records, several partitions."""
    rng = random.Random(seed)
    jobs = []
    for _ in range(count):
        number = rng.randrange(60)
        work = random.Random(number)
        cores = work.choice([1, 1, 3, 8, 32, 96])
        request = cores * work.choice([4000 * MIB, 2 * GIB, 16 * GIB, 3_000_000_000])
        share = work.uniform(0.05, 1.2) * rng.uniform(0.5, 1)
        entry = job(
            start=rng.uniform(0, days * 24),
            hours=rng.lognormvariate(0, 2) % 200 if rng.random() < 0.97 else 0,
            user=f"user{number % 7}",
            job_name=f"{'abcdefghij'[number % 10]}task_{rng.randrange(99)}",
            account=f"lab{number % 4}",
            partition=work.choice(["short", "long", "big"]),
            cores=cores,
            nodes=1 if cores < 96 else 3,
            requested_bytes=request if number % 13 else None,
            peak_bytes=round(request * share) if rng.random() < 0.9 else None,
            peak_kind="virtual" if number % 5 == 0 else "resident",
            state="OUT_OF_MEMORY" if rng.random() < 0.003 else "COMPLETED",
        )
        jobs.append(entry | {"submit": entry["start"] - round(rng.expovariate(1 / 900))})
    return jobs

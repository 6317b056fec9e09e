"""Small job CSVs for the tests of exports and of the archive."""

import csv
import io
import random

GIB = 1 << 30
HOUR = 3600
DAY = 86400
NEW_YEAR = 1_735_689_600  # 2025-01-01T00:00:00Z

AWKWARD_NAMES = [
    "=1+1",
    "+SUM(1;2)",
    "-2+3",
    "@SUM(1)",
    '=HYPERLINK("#A1","x")',
    "=cmd|' /C calc'!A0",
    " =1+1",
    "\t=1+1",
    "a;=1+1",
    "a,=1+1",
    "a\t=1+1",
    "a\n=1+1",
    "a\r\n=1+1",
    "--mem(1)",
    "it's",
    "'quoted'",
    'say "hi"',
    " padded ",
    "back\\slash",
    "NA",
    "\x1b[31mred",
    "größe 測定",
]


def job(number, **changes):
    """A job that ran for an hour on New Year's Day and used a quarter of its request."""
    return {
        "cluster": "east",
        "job_id": number,
        "user": "alice",
        "account": "bio",
        "partition": "main",
        "job_name": "align",
        "state": "COMPLETED",
        "start": NEW_YEAR + HOUR,
        "end": NEW_YEAR + 2 * HOUR,
        "cores": 2,
        "nodes": 1,
        "requested_bytes": 4 * GIB,
        "peak_bytes": GIB,
    } | changes


def random_jobs(count, days=70, seed=1):
    dice = random.Random(seed)
    jobs = []
    for number in range(count):
        start = NEW_YEAR + dice.randrange(days * DAY)
        span = dice.choice([0, 50, HOUR, 3 * DAY])
        jobs.append(
            job(
                number,
                cluster=dice.choice(["east", "west"]),
                user=f"user{dice.randrange(7)}",
                account=dice.choice(["bio", "chem", ""]),
                partition=dice.choice(["main", "big"]),
                job_name=f"{dice.choice(['align', 'sort'])}_{number}",
                state=dice.choice(["COMPLETED"] * 8 + ["FAILED", "OUT_OF_MEMORY"]),
                start=start,
                end=start + span,
                elapsed_s=span // dice.choice([1, 1, 1, 3]),
                cores=dice.choice([1, 4]),
                requested_bytes=dice.choice([4 * GIB, 8 * GIB, ""]),
                peak_bytes=dice.choice(["", dice.randrange(GIB), dice.randrange(5 * GIB)]),
                peak_kind=dice.choice(["resident", "virtual"]),
            )
        )
    return jobs


def as_csv(jobs):
    names = list(dict.fromkeys(name for each in jobs or [job(0)] for name in each))
    text = io.StringIO(newline="")
    writer = csv.DictWriter(text, names, quoting=csv.QUOTE_NONNUMERIC)
    writer.writeheader()
    writer.writerows(jobs)
    return text.getvalue()


def write(path, jobs):
    path.write_bytes(as_csv(jobs).encode(errors="surrogateescape"))
    return path

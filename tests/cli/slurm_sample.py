"""The known answers for the real Slurm 22.05 cluster in tests/data, and ways to compare jobs."""

import csv
import pathlib
import pwd

FOLDER = pathlib.Path(__file__).resolve().parents[1] / "data" / "slurm-22.05"
MIB = 1 << 20
EVER = ("--since", "2020-01-01", "--until", "2100-01-01")


def finished_truth():
    """truth.csv joined with the expected bounds, for runs that ended, by (cluster, id)."""
    with (FOLDER / "truth.csv").open() as truth, (FOLDER / "bounds-and-seff.csv").open() as bounds:
        rows = [a | b for a, b in zip(csv.DictReader(truth), csv.DictReader(bounds), strict=True)]
    runs = {}
    for row in rows:
        if row["coverage"] != "not started" and row["state"] != "RUNNING":
            runs.setdefault((row["cluster"], row["sacct_job_id"]), []).append(row)
    return runs


def by_id(jobs):
    """The runs of each (cluster, id), in order of time."""
    runs = {}
    for job in sorted(jobs, key=lambda job: job["start"]):
        runs.setdefault((job["cluster"], job["job_id"]), []).append(job)
    return runs


def one(jobs, job_id, cluster="hpc-east"):
    (job,) = by_id(jobs)[cluster, job_id]
    return job


def without(jobs, *columns):
    return by_id({k: v for k, v in job.items() if k not in columns} for job in jobs)


def frank():
    """He has no association, so the database knows him only by his uid."""
    try:
        return pwd.getpwuid(2006).pw_name
    except KeyError:
        return "2006"

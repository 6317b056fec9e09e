"""Jobs that are resubmitted with the printed directive survive in a real Slurm."""

# ruff: noqa: F811
import csv
import io

import pytest
from lab import lab, wait_until  # noqa: F401
from mariadb import server  # noqa: F401

FIRST_TASK = "srun sh -c 'hold $((SLURM_PROCID ? 10 : 120)) 4'"
STEP = "srun --exact -n1 hold"

# The script, its layout, and the request that it starts with.
SHAPES = {
    "serial": ("hold 100 4", [], "--mem=600"),
    "threaded": ("hold 60 4 & hold 60 4 & wait", ["-c2"], "--mem-per-cpu=300"),
    "unequal_tasks": (FIRST_TASK, ["-N1", "-n3"], "--mem-per-cpu=300"),
    "unequal_nodes": (FIRST_TASK, ["-N2", "-n3"], "--mem=600"),
    "unequal_nodes_per_cpu": (FIRST_TASK, ["-N2", "-n2"], "--mem-per-cpu=500"),
    "concurrent_steps": (
        f"{STEP} 120 4 & {STEP} 10 4 & wait",
        ["-N1", "-n2"],
        "--mem-per-cpu=400",
    ),
    "whole_core": ("hold 120 4", ["-p", "smt"], "--mem-per-cpu=300"),
    "one_thread_a_core": (
        "srun hold 80 4",
        ["-p", "smt", "-n2", "--threads-per-core=1"],
        "--mem-per-cpu=300",
    ),
}


def submit(lab, user, name, *options):
    script, layout, _ = SHAPES[name]
    return lab.submit(user, script, "-J", name, *layout, *options)


def workloads_through_sacct(lab, user):
    text = lab.run(user, "memreport", "export", "--by", "workload").stdout
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture(scope="module")
def advice(lab, memreport):
    """Each shape's rows, through SQL and through sacct, with a run to spare for the full cut."""
    arrays = [submit(lab, "dave", name, SHAPES[name][2], "--array=1-6") for name in SHAPES]
    lab.wait(*arrays)
    rows = memreport.rows("export", "--by", "workload", "-u", "dave", "-c", lab.database.config())
    rows += workloads_through_sacct(lab, "dave")
    return {name: [row for row in rows if row["workload"] == name] for name in SHAPES}


@pytest.fixture(scope="module")
def resubmitted(lab, advice):
    """The jobs run with each different directive, by shape. Another user runs them."""
    jobs = {
        name: [
            submit(lab, "bob", name, directive)
            for directive in {row["directive"] for row in rows if row["directive"]}
        ]
        for name, rows in advice.items()
    }
    lab.wait(*(job for some in jobs.values() for job in some))
    return jobs


@pytest.mark.parametrize("name", SHAPES)
def test_the_directive_is_accepted_and_enough(lab, advice, resubmitted, name):
    assert len(advice[name]) == 2
    for row in advice[name]:
        assert (row["jobs"], row["advice"]) == ("6", "lower"), row["reason"]
        assert "stops at half" not in row["reason"]
    for job in resubmitted[name]:
        assert set(lab.states(job)) == {"COMPLETED"}, advice[name]


def test_a_killed_job_survives_with_the_raise(lab):
    killed = lab.submit("carol", "hold 110 60", "-J", "greedy", "--mem=100")
    lab.wait(killed)
    # A job that starts at once is missing from sacct's time windows for a few seconds.
    (row,) = wait_until(lambda: workloads_through_sacct(lab, "carol"), "the job in sacct")
    assert row["advice"] == "raise"
    again = lab.submit("carol", "hold 110 4", "-J", "greedy", row["directive"])
    lab.wait(again)
    assert set(lab.states(again)) == {"COMPLETED"}

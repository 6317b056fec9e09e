"""A real Slurm for tests; see tests/lab/. Skips without root or without Slurm's programs.

    from lab import lab  # noqa: F401
    from mariadb import server  # noqa: F401

    def test_x(lab):
        job = lab.submit("alice", "hold 200 3", "--mem=1000")
        lab.wait(job)
        lab.run("alice", "memreport", "job", job)                      # through sacct
        memreport("--all-users", "--config", lab.database.config())    # through SQL

The cluster "lab" has nodes n1 and n2, and in partition smt ht1 with two threads a core; each has 8
cores and 4000 MiB. DefMemPerCPU is 250, memory is enforced and PrivateData=jobs is set.
`hold MIB SECONDS` keeps that much memory resident; under 3 s it may go unsampled.
"""

import functools
import pathlib
import subprocess
import sys
import time

import pytest

sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "lab"))
import slurm_site  # noqa: E402

USERS = ["alice", "bob", "carol", "dave"]
UNFINISHED = {"PENDING", "RUNNING", "SUSPENDED"}


def wait_until(condition, what, seconds=180):
    """Returns the condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return result


class Lab:
    def __init__(self, site, database, environment):
        self.site = site
        self.database = database
        self.environment = environment | {
            "PATH": slurm_site.SEARCH_PATH,
            "SLURM_CONF": "/etc/slurm/slurm.conf",
        }

    def home(self, user):
        """The user's working folder, as seen from outside."""
        return self.site.folder / "home" / user

    def run(self, user, *command, status=0, stdin="", env=None):
        """Runs a command inside as a user or "root". status=None accepts any."""
        home = "/run/lab" if user == "root" else f"/home/{user}"
        done = subprocess.run(
            [*self.site.command(user), "env", f"--chdir={home}", *map(str, command)],
            env=self.environment | {"HOME": home, "USER": user} | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def submit(self, user, script, *options):
        """Returns the id of a batch job whose shell script, after its first line, is script."""
        done = self.run(user, "sbatch", "--parsable", *options, stdin=f"#!/bin/sh\n{script}\n")
        return done.stdout.strip().split(";")[0]

    def states(self, job):
        """Those of the job and its steps, as accounting has them."""
        return self.run("root", "sacct", "-anP", "-o", "State", "-j", job).stdout.splitlines()

    def is_in_step(self, job, number):
        """Whether accounting has the job running, and its steps ended up to that one.

        For some seconds it may hold the steps of a job that it still calls pending.
        """
        # The job, its batch and extern steps, then those of srun.
        return self.states(job) == ["RUNNING"] * 3 + ["COMPLETED"] * number + ["RUNNING"]

    def has_ended(self, job):
        states = self.states(job)
        # For some seconds a job may lack the time from which sacct's windows count it.
        eligible = self.run("root", "sacct", "-anPX", "-o", "Eligible", "-j", job).stdout
        return states and not UNFINISHED & set(states) and "Unknown" not in eligible

    def wait(self, *jobs):
        """Waits until accounting has the end of each job or array task, and of its steps."""
        # By task, because an array may seem to have ended while accounting lacks its later ones.
        tasks = ("squeue", "--noheader", "--array", "--states=all", "--format=%i")
        for job in self.run("root", *tasks, f"--jobs={','.join(jobs)}").stdout.split():
            wait_until(functools.partial(self.has_ended, job), f"the end of job {job}")


@pytest.fixture(scope="session")
def lab(request, memreport, tmp_path_factory):
    if reason := slurm_site.obstacle():
        pytest.skip(reason)
    server = request.getfixturevalue("server")
    if not server.is_mariadb:
        pytest.skip("this slurmdbd creates its tables only in MariaDB")
    database = server.create()
    folder = tmp_path_factory.mktemp("slurm") / "lab"
    site = slurm_site.Site(
        folder, memreport.path.parent, server.socket, database.name, "cluster", USERS
    )
    yield Lab(site, database, memreport.environment())
    site.close()

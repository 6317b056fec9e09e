"""Measuring inside a real Slurm job."""

import re

from lab import lab  # noqa: F401
from mariadb import server  # noqa: F401


def test_the_line_from_each_rank_carries_the_job(lab):  # noqa: F811
    done = lab.run("alice", "srun", "-N2", "-n2", "-c2", "memreport", "run", "hold", 200, 1)
    peaks = re.findall(r"^\[\S+ rank (\d)\] Peak +([\d.]+) MiB", done.stderr, re.M)
    assert sorted(rank for rank, _ in peaks) == ["0", "1"]
    assert all(200 <= float(mib) <= 210 for _, mib in peaks)

    option, mib = re.search(r"#SBATCH (--mem-per-cpu=(\d+)M)", done.stderr).groups()
    assert 100 < int(mib) < 150
    lab.run("alice", "srun", "-N2", "-n2", "-c2", option, "hold", 200, 3)


def test_a_script_is_told_that_srun_is_out_of_sight(lab):  # noqa: F811
    script = "memreport run hold 100 1; memreport run srun hold 100 1"
    lab.wait(lab.submit("alice", script, "--mem=900", "--output=measured"))
    direct, launched = (lab.home("alice") / "measured").read_text().split("memreport: ")[1:]
    assert re.search(r"#SBATCH --mem=1\d\dM\n$", direct)
    assert "out of memreport's sight" in launched
    assert "#SBATCH" not in launched

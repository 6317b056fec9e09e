"""Time commands side by side, and print the results as Markdown tables."""

import dataclasses
import os
import pathlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence

Word = str | pathlib.Path


@dataclasses.dataclass(frozen=True)
class Timing:
    """The median wall and CPU time of several runs, and the largest resident size."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def typical(samples: Sequence[Timing]) -> Timing:
    return Timing(
        statistics.median(sample.seconds for sample in samples),
        statistics.median(sample.cpu_seconds for sample in samples),
        max(sample.megabytes for sample in samples),
    )


def spell(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


@dataclasses.dataclass
class Bench:
    memreport: pathlib.Path
    work: pathlib.Path  # generated data, kept between runs
    scale: float = 1.0  # multiplies the number of jobs generated
    comparisons: list[str] = dataclasses.field(default_factory=list)
    figures: list[str] = dataclasses.field(default_factory=list)

    def time(
        self,
        command: Sequence[Word],
        *,
        runs: int = 5,
        env: Mapping[str, str] | None = None,
        before: Callable[[], object] | None = None,
    ) -> Timing:
        """Runs command, which must succeed, with its output discarded.

        `before` is called, untimed, ahead of each run. No site configuration is read unless the
        command names one, and indexes go under `work`.
        """
        samples = []
        for _ in range(runs):
            if before:
                before()
            samples.append(self._time_once(command, env or {}))
        return typical(samples)

    def time_in_turn(self, *commands: Sequence[Word], runs: int) -> list[Timing]:
        """The same for commands that take turns, so that the machine's pace affects all alike."""
        rounds = [[self._time_once(command, {}) for command in commands] for _ in range(runs)]
        return [typical(samples) for samples in zip(*rounds, strict=True)]

    def _time_once(self, command: Sequence[Word], changes: Mapping[str, str]) -> Timing:
        quiet = {"MEMREPORT_CONFIG": os.devnull, "XDG_CACHE_HOME": str(self.work / "cache")}
        env = {**os.environ, **quiet, **changes}
        # A child of this process would inherit its resident size; GNU time's does not.
        with tempfile.NamedTemporaryFile("r") as usage:
            wrapped = ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *command]
            start = time.perf_counter()
            done = subprocess.run(
                wrapped, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
            )
            seconds = time.perf_counter() - start
            if done.returncode != 0:
                raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')}")
            user, system, kibibytes = (float(word) for word in usage.read().split())
        return Timing(seconds, user + system, kibibytes * 1024 / 1e6)

    def compare(self, work: str, ours: Timing, peer: str, theirs: Timing, target: str) -> None:
        """Records a row such as ("All users, 7 days", ours, "`sacct`", theirs, "40x, 50 MB")."""
        self.comparisons.append(
            f"| {work} | {peer} {spell(theirs.seconds)}, {theirs.megabytes:.0f} MB "
            f"| {spell(ours.seconds)}, {ours.megabytes:.0f} MB "
            f"| {theirs.seconds / ours.seconds:.1f}x | {target} |"
        )
        print(self.comparisons[-1], flush=True)

    def record(self, work: str, ours: Timing, target: str = "", remark: str = "") -> None:
        """Records a figure that has no peer. remark is a derived one, such as rows a second."""
        result = f"{spell(ours.seconds)}, {ours.megabytes:.0f} MB"
        self.figures.append(f"| {work} | {'; '.join(filter(None, [result, remark]))} | {target} |")
        print(self.figures[-1], flush=True)

    def tables(self) -> str:
        return "\n".join(
            ["| Work | Peer | memreport | Ratio | Target |", "|---|---|---|---|---|"]
            + self.comparisons
            + ["", "| Work | memreport | Target |", "|---|---|---|"]
            + self.figures
        )

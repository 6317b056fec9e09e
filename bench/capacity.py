"""memreport capacity beside --all-users, over the generated Grid Engine files."""

import harness
import sge

SHAPES = ["--node", "128:256G", "--node", "128:512G"]
TARGET = "2 times as long, 200 MB"


def run(bench: harness.Bench) -> None:
    cases: list[tuple[str, harness.Word, list[str]]] = [
        ("`capacity`, whole Grid Engine file", sge.accounting(bench), []),
        ("The same with two node shapes", sge.accounting(bench), SHAPES),
        ("Two shapes, every job named differently", sge.accounting_unique(bench), SHAPES),
    ]
    for work, path, shapes in cases:
        site, ours = bench.time_in_turn(
            [bench.memreport, "--all-users", "--input", path],
            [bench.memreport, "capacity", *shapes, "--input", path],
            runs=11,
        )
        ratio = f"{ours.seconds / site.seconds:.2f} times as long"
        bench.record(work, ours, TARGET, f"{ratio} as `--all-users`, {harness.spell(site.seconds)}")

    page: list[harness.Word] = [bench.memreport, "capacity", *SHAPES, "--format", "html"]
    quarter = bench.time([*page, "--days", "90", "--input", sge.accounting(bench)])
    bench.record("`capacity` as a page, the last 90 days of that file", quarter)

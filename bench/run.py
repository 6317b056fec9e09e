"""Generate a seeded site and time memreport beside the schedulers' own programs."""

import argparse
import importlib
import pathlib

import harness

# The later suites read the file that the first generates.
SUITES = ["sge", "slurm", "export", "capacity", "backtest", "mail", "measure", "scale"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memreport", type=pathlib.Path, required=True)
    parser.add_argument("--work", type=pathlib.Path, required=True, help="for generated data")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of jobs")
    parser.add_argument("suites", nargs="*", default=SUITES, help=", ".join(SUITES))
    args = parser.parse_args()

    args.work.mkdir(parents=True, exist_ok=True)
    bench = harness.Bench(args.memreport.resolve(), args.work.resolve(), args.scale)
    for suite in args.suites:
        importlib.import_module(suite).run(bench)
    print(f"\n{bench.tables()}")


if __name__ == "__main__":
    main()

"""Time the sweep that holds each port to its listing on all 65,536 seeds.

python tools/sweep_seeds.py [--every N] [--jobs N] [NAME ...]
"""

import argparse
import os
import time

from retrobasic import verify
from retrobasic.cli.workers import progress_bar, worker_pool
from retrobasic.session import SEEDS

_EACH_KIND = "".join(f"{kind}\n" for kind in range(1, 10))
_EACH_DIE = "".join(f"{sides}\n1\n\n" for sides in (4, 6, 8, 10, 12, 20, 100))

KEYS = {
    # A printout of all nine kinds of roll, and a clean exit.
    "randomizer": f"\n1\n\nADA\nSQUAD LEADER\n{_EACH_KIND}10\n1\n\n",
    # One creature, a roll of each of the game's dice, and STOP.
    "track": f"1\n1\n0\n9\n7\n{_EACH_DIE}0\n0\n",
}


def sweep(name: str, seeds: range, jobs: int | None) -> verify.FuzzReport:
    with worker_pool(jobs) as executor, progress_bar() as progress:
        return verify.fuzz(name, seeds=seeds, keys=KEYS[name], executor=executor, progress=progress)


def _processor_seconds() -> float:
    """Windows leaves the workers out."""
    return sum(os.times()[:4])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=" or ".join(KEYS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth seed")
    parser.add_argument("--jobs", type=int, metavar="N", help="processes (one for each core)")
    chosen = parser.parse_args()
    if set(chosen.names) - KEYS.keys() or chosen.every < 1:
        parser.error(f"the names are {' and '.join(KEYS)}, and --every is at least 1")
    status = 0
    for name in chosen.names or KEYS:
        wall, processor = time.perf_counter(), _processor_seconds()
        report = sweep(name, SEEDS[:: chosen.every], chosen.jobs)
        wall, processor = time.perf_counter() - wall, _processor_seconds() - processor
        print(
            f"{name}: {report.runs:,} seeds, {report.verdict.value};"
            f" {wall:.1f} s, and {processor:.1f} s of processor time",
            flush=True,
        )
        for finding in report.findings:
            print(f"  seed {finding.seed}: {finding.message}")
        status = max(status, report.verdict.exit_status)
    return status


if __name__ == "__main__":
    raise SystemExit(main())

"""Time the battle odds, and three dice problems side by side with icepool.

    pip install ".[bench]"
    python tools/benchmark_wargames.py

Figures are CPU time, the median of several runs. Each run has a fresh process, so that no cache
helps, and imports are not counted. The two libraries' answers must agree exactly.
"""

import importlib
import os
import platform
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from multiprocessing import get_context
from typing import Any

from retrobasic.wargames import alan, battle, udice

RUNS = 5
FLEET = "3 subs, 2 destroyers, 4 fighters, 2 cruisers, 2 carriers, 1 battleship, 1 transport"
BATTLES = {
    "20 a side on land": battle.Battle("10 inf 6 arm 3 ftr 1 bmb", "15 inf 3 arm 2 ftr"),
    "50 a side on land": battle.Battle("25 inf 15 arm 8 ftr 2 bmb", "38 inf 7 arm 5 ftr"),
    "200 a side on land": battle.Battle("100 inf 60 arm 30 ftr 10 bmb", "150 inf 30 arm 20 ftr"),
    "15 a side at sea, 1942": battle.Battle(FLEET, FLEET, kind="naval", rules="1942"),
    "30 a side at sea, 1942": battle.Battle(
        f"{FLEET}, {FLEET}", f"{FLEET}, {FLEET}", kind="naval", rules="1942"
    ),
}
EXAMPLE_FACES = [
    *[(-2, 0, 0), (-1, -1, 0), (-1, 0, 0), (0, 0, 0)],
    *[(0, 0, 0), (1, 0, 1), (1, 0, 0), (1, 1, 0)],
]

icepool: Any = importlib.import_module("icepool")  # by name, so that mypy does not need it

Way = Callable[[], object]


def our_sum() -> object:
    ways = udice.Pool([udice.numeric_die(20)] * 100).odds().ways
    return len(ways), ways[1050,]


def icepool_sum() -> object:
    total = 100 @ icepool.d20
    return len(total), total.quantity(1050)


def icepool_sum_by_doubling() -> object:
    total = 5 @ (5 @ (4 @ icepool.d20))
    return len(total), total.quantity(1050)


def icepool_sum_one_by_one() -> object:
    total = sum([icepool.d20] * 99, icepool.d20)
    return len(total), total.quantity(1050)


def our_joint() -> object:
    ways = udice.parse_pool("30 example").odds().ways
    return len(ways), ways[0, 0, 0]


def packed_example() -> Any:
    return icepool.Die(
        [10_000 * success + 100 * boon + cost for success, boon, cost in EXAMPLE_FACES]
    )


def icepool_joint() -> object:
    total = 30 @ packed_example()
    return len(total), total.quantity(0)


def icepool_joint_one_by_one() -> object:
    die = packed_example()
    total = sum([die] * 29, die)
    return len(total), total.quantity(0)


def our_alan_roll() -> object:
    return alan.arrival(10, 550).mean


def icepool_alan_roll() -> object:
    """One die a turn, with every total past the target lumped together."""
    total, mean = icepool.Die([0]), Fraction(0)
    for _ in range(551):
        mean += total.probability("<=", 550)
        total = (total + icepool.d10).clip(max_outcome=551)
    return mean


DICE_TASKS: dict[str, tuple[Way, list[Way]]] = {
    "Sum of 100d20": (our_sum, [icepool_sum, icepool_sum_by_doubling, icepool_sum_one_by_one]),
    "Joint totals of 30 example dice": (our_joint, [icepool_joint, icepool_joint_one_by_one]),
    "Alan Roll, d10 and target 550": (our_alan_roll, [icepool_alan_roll]),
}


def battle_odds(name: str) -> object:
    return battle.odds(BATTLES[name]).win


def timed(way: Way) -> tuple[float, object]:
    importlib.import_module("retrobasic.wargames.battle.exact")
    start = time.process_time()
    answer = way()
    return 1000 * (time.process_time() - start), answer


def measured(*ways: Way) -> list[float]:
    """The ways take turns, so that a busy spell on the machine slows them all alike."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        times, answers = zip(*processes.map(timed, ways * RUNS), strict=True)
    if len(set(answers)) > 1:
        raise SystemExit(f"the answers differ: {set(answers)}")
    return [statistics.median(times[place :: len(ways)]) for place in range(len(ways))]


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as `retrobasic battle` does
    print(
        f"Python {platform.python_version()}, icepool {icepool.__version__}, {platform.machine()}"
    )
    print("\n| Exact odds | ms |\n| --- | ---: |")
    for name in BATTLES:
        print(f"| {name} | {measured(partial(battle_odds, name))[0]:,.1f} |")
    print("\n| Task | retrobasic, ms | icepool's best, ms | Times faster |")
    print("| --- | ---: | ---: | ---: |")
    for name, (our_way, their_ways) in DICE_TASKS.items():
        ours, *theirs = measured(our_way, *their_ways)
        best = min(theirs)
        print(f"| {name} | {ours:,.1f} | {best:,.0f} | {best / ours:.0f} |")


if __name__ == "__main__":
    main()

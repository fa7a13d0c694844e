"""`rng --test`: how good a machine's dice are."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from retrobasic.errors import RetrobasicError
from retrobasic.verify.streams import checked_sides, first_states

if TYPE_CHECKING:
    from retrobasic.verify.congruence import Integers

DICE = (4, 6, 8, 10, 12, 20, 100)
SAMPLE = 10_000

_FEWEST_A_FACE = 5  # below this the chi-square distribution is a poor guide
_PAIRED_SIDES = 100


@dataclass(frozen=True)
class DieTest:
    sides: int
    counts: tuple[int, ...]
    chi_square: float
    p_value: float
    """How often a fair die would be at least this uneven."""
    longest_free_run: int
    """Beyond this many rolls there are more possible runs than the generator has states."""


@dataclass(frozen=True, kw_only=True)
class RngReport:
    machine: str
    count: int
    period: int
    lowest_bit_alternates: bool
    dice: tuple[DieTest, ...]
    serial_correlation: float
    serial_p_value: float
    cycle_correlation: float
    """The serial correlation of the whole cycle, which no sample's luck affects."""
    impossible_pairs: int
    """Of the 10,000 pairs of successive d100 rolls, how many the whole cycle never gives."""


class _Cycle(NamedTuple):
    period: int
    alternates: bool
    correlation: float
    impossible_pairs: int


def examine_rng(
    machine: str, *, count: int = SAMPLE, seed: int | None = None, die: int | None = None
) -> RngReport:
    """Test `count` numbers as the usual dice, or as one; the rest covers the whole cycle."""
    import numpy as np

    sides = checked_sides(die)
    dice = (sides,) if sides else DICE
    states = first_states(machine, count, seed)
    if len(states) < (fewest := _FEWEST_A_FACE * max(dice)):
        raise RetrobasicError(f"testing a d{max(dice)} needs a count of at least {fewest}")
    cycle = _whole_cycle(machine, int(states[0]))
    correlation = float(np.corrcoef(states[:-1], states[1:])[0, 1])
    return RngReport(
        machine=machine,
        count=len(states),
        period=cycle.period,
        lowest_bit_alternates=cycle.alternates,
        dice=tuple(_die_test(machine, each, states, cycle.period) for each in dice),
        serial_correlation=correlation,
        serial_p_value=math.erfc(abs(correlation) * math.sqrt(len(states) / 2)),
        cycle_correlation=cycle.correlation,
        impossible_pairs=cycle.impossible_pairs,
    )


def _whole_cycle(machine: str, start: int) -> _Cycle:
    """Walk until the first state comes round again."""
    import numpy as np

    from retrobasic.verify.congruence import faces, model_of

    model = model_of(machine)
    middle = (model.scale - 1) / 2
    seen = np.zeros((_PAIRED_SIDES, _PAIRED_SIDES), bool)
    period, alternates, products, squares = 0, True, 0.0, 0.0
    for block in model.step.blocks(start):
        returns = np.flatnonzero(block == start)
        states = block[: returns[0] + 1] if returns.size else block
        following = model.step.applied(states)
        period += len(states)
        alternates = alternates and bool(((states ^ following) & 1).all())
        seen[faces(machine, _PAIRED_SIDES, states), faces(machine, _PAIRED_SIDES, following)] = True
        products += float(((states - middle) * (following - middle)).sum())
        squares += float(((states - middle) ** 2).sum())
        if returns.size:
            break
    return _Cycle(period, alternates, products / squares, int(seen.size - seen.sum()))


def _die_test(machine: str, sides: int, states: Integers, period: int) -> DieTest:
    import numpy as np

    from retrobasic.verify.congruence import faces

    counts = np.bincount(faces(machine, sides, states), minlength=sides)
    expected = len(states) / sides
    chi_square = float(((counts - expected) ** 2).sum() / expected)
    free_run = max(rolls for rolls in range(period.bit_length()) if sides**rolls <= period)
    tail = chi_square_tail(chi_square, sides - 1)
    return DieTest(sides, tuple(counts.tolist()), chi_square, tail, free_run)


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least so large, from the closed forms for whole degrees."""
    half = statistic / 2
    if half == 0:
        return 1.0
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(sum(terms) + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0), 1.0)

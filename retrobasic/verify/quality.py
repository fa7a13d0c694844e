"""`rng --test`: how good a machine's dice are."""

import math
from dataclasses import dataclass

from retrobasic.errors import RetrobasicError
from retrobasic.verify.streams import checked_count, checked_sides

DICE = (4, 6, 8, 10, 12, 20, 100)
SAMPLE = 10_000

_FEWEST_A_FACE = 5  # below this the chi-square distribution is a poor guide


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


def examine_rng(
    machine: str, *, count: int = SAMPLE, seed: int | None = None, die: int | None = None
) -> RngReport:
    """Test `count` numbers as the usual dice, or as one; the rest covers the whole cycle."""
    from retrobasic.verify import congruence, measuring

    sides = checked_sides(die)
    dice = (sides,) if sides else DICE
    states = congruence.first_states(machine, seed, checked_count(count))
    if len(states) < (fewest := _FEWEST_A_FACE * max(dice)):
        raise RetrobasicError(f"testing a d{max(dice)} needs a count of at least {fewest}")
    cycle = measuring.whole_cycle(machine, int(states[0]))
    correlation = measuring.serial_correlation(states)
    return RngReport(
        machine=machine,
        count=len(states),
        period=cycle.period,
        lowest_bit_alternates=cycle.lowest_bit_alternates,
        dice=tuple(
            _die_test(measuring.face_counts(machine, each, states), cycle.period) for each in dice
        ),
        serial_correlation=correlation,
        serial_p_value=math.erfc(abs(correlation) * math.sqrt(len(states) / 2)),
        cycle_correlation=cycle.correlation,
        impossible_pairs=cycle.impossible_pairs,
    )


def _die_test(counts: tuple[int, ...], period: int) -> DieTest:
    sides = len(counts)
    expected = sum(counts) / sides
    chi_square = sum((count - expected) ** 2 for count in counts) / expected
    free_run = max(rolls for rolls in range(period.bit_length()) if sides**rolls <= period)
    return DieTest(sides, counts, chi_square, chi_square_tail(chi_square, sides - 1), free_run)


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least so large, from the closed forms for whole degrees."""
    half = statistic / 2
    if half == 0:
        return 1.0
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(sum(terms) + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0), 1.0)

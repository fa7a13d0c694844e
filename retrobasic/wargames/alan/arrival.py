"""The turn on which a running total of dice first exceeds its target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, chain, islice, repeat
from math import floor, sqrt
from operator import sub

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.words import check_whole, quoted

LARGEST_TARGET = 2000
MOST_SIDES = 1000

Dice = int | Sequence[int]
"""The sides of the one die, or of each turn's die, with the last going on for ever."""
Target = int | float | Fraction


@dataclass(frozen=True, kw_only=True)
class Arrival:
    """An exact distribution of the turn of arrival."""

    chances: Mapping[int, Fraction] = field(repr=False)
    """For each possible turn, in order."""
    mean: Fraction
    deviation: float

    @property
    def earliest(self) -> int:
        return min(self.chances)

    @property
    def latest(self) -> int:
        return max(self.chances)

    @property
    def likeliest(self) -> int:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def median(self) -> int:
        so_far = zip(self.chances, accumulate(self.chances.values()), strict=True)
        return next(turn for turn, chance in so_far if 2 * chance >= 1)

    def on(self, turn: int) -> Fraction:
        return self.chances.get(turn, Fraction(0))

    def by(self, turn: int) -> Fraction:
        return sum((chance for each, chance in self.chances.items() if each <= turn), Fraction(0))


def arrival(dice: Dice, target: Target) -> Arrival:
    """When troops arrive, if they need a total above `target`."""
    chances = {}
    waiting, rolls = 1, 1
    # The sums of the turn and of its square, each kept as a numerator over `rolls`.
    turns = squares = 0
    for turn, (sides, at_most) in enumerate(ways_to_total(dice, whole_target(target)), start=1):
        rolls *= sides
        arriving, waiting = waiting * sides - at_most[-1], at_most[-1]
        turns = turns * sides + turn * arriving
        squares = squares * sides + turn * turn * arriving
        if arriving:
            chances[turn] = Fraction(arriving, rolls)
    mean = Fraction(turns, rolls)
    return Arrival(chances=chances, mean=mean, deviation=sqrt(Fraction(squares, rolls) - mean**2))


def article_target(dice: Dice, turn: int) -> float:
    """The die's mean times the turn; for dice that change, their means up to that turn."""
    check_whole(turn, "the turn", 1, LARGEST_TARGET)
    target = sum(sides + 1 for sides in islice(each_turns_die(dice), turn)) / 2
    if target > LARGEST_TARGET:
        raise RetrobasicError(
            f"turn {turn} needs a target of {target:g}, over the limit of {LARGEST_TARGET:,}"
        )
    return target


def target_for_mean(dice: Dice, turn: int) -> int:
    """The whole target whose true mean is nearest to `turn`."""
    article_target(dice, turn)  # refuses a turn that is out of reach
    # With this target or more, nobody arrives by the wanted turn.
    highest = min(sum(islice(each_turns_die(dice), turn)), LARGEST_TARGET)
    means = [1.0] * (highest + 1)
    rolls = 1
    for sides, at_most in ways_to_total(dice, highest):
        rolls *= sides
        for target, ways in enumerate(at_most, start=len(means) - len(at_most)):
            means[target] += ways / rolls
    return min(range(len(means)), key=lambda target: abs(means[target] - turn))


def ways_to_total(dice: Dice, highest: int) -> Iterator[tuple[int, list[int]]]:
    """After each turn: its die's sides, and how many rolls total no more than each number.

    The numbers end at `highest`, and start just below the least total possible.
    """
    at_most = [0] + [1] * (highest + 1)
    for sides in islice(each_turns_die(dice), highest + 1):
        exactly = map(sub, at_most[:-1], chain(repeat(0, sides), at_most))
        at_most = list(accumulate(exactly))
        yield sides, at_most


def each_turns_die(dice: Dice) -> Iterator[int]:
    schedule = list(dice) if isinstance(dice, Sequence) else [dice]
    if not schedule:
        raise RetrobasicError("the Alan Roll needs a die")
    for sides in schedule:
        check_whole(sides, "a die's sides", 1, MOST_SIDES)
    return chain(schedule, repeat(schedule[-1]))


def whole_target(target: Target) -> int:
    """Totals are whole, so a target of 17.5 behaves as 17 does."""
    if not (isinstance(target, Target) and 0 <= target <= LARGEST_TARGET):
        raise RetrobasicError(
            f"the target must be a number from 0 to {LARGEST_TARGET:,}, not {quoted(target)}"
        )
    return floor(target)

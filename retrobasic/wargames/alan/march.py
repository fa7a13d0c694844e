"""The Alan Roll as it is played, a turn at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.alan.arrival import MOST_SIDES, Dice, Target, each_turns_die, whole_target
from retrobasic.wargames.rolling import DiceSource, dice_source
from retrobasic.wargames.words import check_whole

_COMMON_DICE = (4, 6, 8, 10, 12, 20)
_MOST_POINTS = 2


@dataclass(frozen=True, kw_only=True)
class Turn:
    number: int
    points: int
    sides: int
    score: int
    total: int


class March:
    """Troops on their way.

    One command point buys the first of `upgrades` for a turn, two the second, and so on. Left
    out, they are the next two common dice: for a d6, a d8 and a d10.
    """

    def __init__(
        self,
        dice: Dice,
        target: Target,
        *,
        upgrades: Sequence[int] | None = None,
        source: DiceSource | None = None,
    ) -> None:
        for sides in upgrades or ():
            check_whole(sides, "a die's sides", 1, MOST_SIDES)
        self._total_needed = whole_target(target) + 1
        self._schedule = each_turns_die(dice)
        self._free_die = next(self._schedule)
        self._upgrades = upgrades
        self._source = source or dice_source()
        self.turns: list[Turn] = []

    @property
    def total(self) -> int:
        return self.turns[-1].total if self.turns else 0

    @property
    def needed(self) -> int:
        """How much more must be rolled."""
        return max(0, self._total_needed - self.total)

    @property
    def arrived(self) -> bool:
        return not self.needed

    @property
    def choices(self) -> list[int]:
        """The sides of this turn's die for no points, for one point, and so on."""
        larger = [sides for sides in _COMMON_DICE if sides > self._free_die][:_MOST_POINTS]
        return [self._free_die, *(larger if self._upgrades is None else self._upgrades)]

    def chance(self, points: int = 0) -> Fraction:
        """The chance of being there after this turn's roll."""
        sides = self._sides(points)
        return Fraction(min(sides, max(0, sides + 1 - self.needed)), sides)

    def roll(self, points: int = 0) -> Turn:
        if self.arrived:
            raise RetrobasicError(f"the troops arrived on turn {len(self.turns)}")
        sides = self._sides(points)
        score = self._source(sides)
        number, total = len(self.turns) + 1, self.total + score
        self.turns.append(Turn(number=number, points=points, sides=sides, score=score, total=total))
        self._free_die = next(self._schedule)
        return self.turns[-1]

    def _sides(self, points: int) -> int:
        check_whole(points, "the command points", 0, len(self.choices) - 1)
        return self.choices[points]

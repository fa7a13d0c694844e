"""Dice that are rolled together: their rolls, and their exact odds."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import prod

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.rolling import DiceSource, dice_source
from retrobasic.wargames.udice.counting import Handful, Totals, count_ways
from retrobasic.wargames.udice.model import Die, Face, Relationship, in_declared_order
from retrobasic.wargames.words import check_whole, quoted, suggestion

MOST_DICE = 1000
_BETWEEN_TEXTS = ", "


@dataclass(frozen=True, kw_only=True)
class Roll:
    faces: tuple[Face, ...]
    """One for each die of the pool."""
    totals: Mapping[Relationship, int]
    text: str


@dataclass(frozen=True, kw_only=True)
class Odds:
    """Of `rolls` equally likely rolls, `ways` counts those that give each set of totals."""

    relationships: tuple[Relationship, ...]
    """In the order of the totals."""
    ways: Mapping[Totals, int] = field(repr=False)
    rolls: int

    def chance(self, event: Callable[..., bool]) -> Fraction:
        """The chance of an event, which is a function of the totals in their order."""
        return Fraction(sum(n for totals, n in self.ways.items() if event(*totals)), self.rolls)

    def totals(self, relationship: Relationship | str) -> dict[int, Fraction]:
        """The chance of each total of one relationship, lowest first."""
        place = self._place_of(relationship)
        ways: Counter[int] = Counter()
        for totals, number in self.ways.items():
            ways[totals[place]] += number
        return {total: Fraction(ways[total], self.rolls) for total in sorted(ways)}

    def mean(self, relationship: Relationship | str) -> Fraction:
        place = self._place_of(relationship)
        return Fraction(sum(totals[place] * n for totals, n in self.ways.items()), self.rolls)

    def texts(self) -> dict[str, Fraction]:
        """The chance of each thing that a roll can read, likeliest first."""
        readers = [cache(relationship.text_for) for relationship in self.relationships]
        ways: Counter[str] = Counter()
        for totals, number in self.ways.items():
            ways[_joined(read(n) for read, n in zip(readers, totals, strict=True))] += number
        return {text: Fraction(number, self.rolls) for text, number in ways.most_common()}

    def _place_of(self, relationship: Relationship | str) -> int:
        for place, each in enumerate(self.relationships):
            if relationship in (each, each.name):
                return place
        name = relationship if isinstance(relationship, str) else relationship.name
        hint = suggestion(name, [each.name for each in self.relationships])
        raise RetrobasicError(f"the pool has no relationship {quoted(name)}: {hint}")


class Pool:
    """Any mix of dice. Those that share a relationship feed the same total."""

    def __init__(self, dice: Iterable[Die]) -> None:
        self.dice = tuple(dice)
        check_whole(len(self.dice), "the number of dice in a pool", 1, MOST_DICE)
        self._numbers = Counter(self.dice)
        self.relationships = in_declared_order(
            value.relationship
            for die in self._numbers
            for face in die.faces
            for value in face.values
        )

    def read(self, faces: Iterable[Face]) -> Roll:
        """What these faces come to. Every relationship of the pool is reported, if only as 0."""
        faces = tuple(faces)
        sums = Face([value for face in faces for value in face.values]).totals
        totals = {relationship: sums[relationship] for relationship in self.relationships}
        text = _joined(relationship.text_for(total) for relationship, total in totals.items())
        return Roll(faces=faces, totals=totals, text=text)

    def roll(self, source: DiceSource | None = None) -> Roll:
        source = source or dice_source()
        return self.read(die.faces[source(len(die.faces)) - 1] for die in self.dice)

    def odds(self) -> Odds:
        handfuls = [
            Handful([self._totals_on(face) for face in die.faces], number)
            for die, number in self._numbers.items()
        ]
        rolls = prod(len(die.faces) for die in self.dice)
        return Odds(relationships=self.relationships, ways=count_ways(handfuls), rolls=rolls)

    def _totals_on(self, face: Face) -> Totals:
        return tuple(map(face.totals.__getitem__, self.relationships))


def _joined(texts: Iterable[str]) -> str:
    return _BETWEEN_TEXTS.join(filter(None, texts))

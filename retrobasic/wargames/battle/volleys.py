"""Dice that are thrown together, and the hits that they score."""

from typing import NamedTuple

from retrobasic.wargames.rolling import DiceSource

SIDES = 6


class Reach(NamedTuple):
    """The units that a hit can fall on."""

    units: frozenset[str]
    sunk_submarines_fire: bool = False


class Shots(NamedTuple):
    number: int
    hits_on: int
    best_of: int = 1

    @property
    def chance(self) -> float:
        return 1 - (1 - self.hits_on / SIDES) ** self.best_of


class Volley(NamedTuple):
    reach: Reach
    shots: tuple[Shots, ...]

    @property
    def power(self) -> int:
        """The total of the hit numbers. A second try at a shot counts as one more."""
        return sum(shots.number * (shots.hits_on + shots.best_of - 1) for shots in self.shots)

    def roll(self, source: DiceSource, low_luck: bool, scores: list[int]) -> int:
        """Give the number of hits, and add what each die showed to `scores`."""
        if low_luck:
            hits, remainder = divmod(self.power, SIDES)
            if remainder:
                scores.append(source(SIDES))
                hits += scores[-1] <= remainder
            return hits
        hits = 0
        for number, hits_on, best_of in self.shots:
            for _ in range(number):
                scores.append(source(SIDES))
                for _ in range(1, best_of):
                    scores[-1] = min(scores[-1], source(SIDES))
                hits += scores[-1] <= hits_on
        return hits

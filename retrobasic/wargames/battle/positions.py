"""Every position that one side can be reduced to, with its losses and its fire as arrays."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from math import comb

import numpy as np
from numpy.typing import NDArray

from retrobasic.wargames.battle.army import Army, Escort, Position, Step
from retrobasic.wargames.battle.setup import TooIntricate
from retrobasic.wargames.battle.volleys import SIDES, Reach, Shots, Volley

Chances = NDArray[np.float64]
Indices = NDArray[np.intp]

MOST_POSITIONS = 20_000


def hit_chances(volley: Volley, low_luck: bool) -> Chances:
    """Indexed by the number of hits."""
    if low_luck:
        sure, remainder = divmod(volley.power, SIDES)
        return np.array([*[0.0] * sure, 1 - remainder / SIDES, remainder / SIDES])
    return reduce(np.convolve, map(_binomial, volley.shots))


@lru_cache(4096)
def _binomial(shots: Shots) -> Chances:
    dice, chance = shots.number, shots.chance
    return np.array(
        [
            comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits)
            for hits in range(dice + 1)
        ]
    )


class Positions:
    """They are numbered from the strongest, so that a loss always leads to a higher number."""

    def __init__(self, army: Army, starts: Iterable[Position], enemy: Army) -> None:
        self.army = army
        self.all = sorted(
            _reachable(army, starts, enemy.reaches),
            key=lambda position: (sum(position.counts), position.sinking, position.counts),
            reverse=True,
        )
        self.number = {position: number for number, position in enumerate(self.all)}
        self._settled = self._numbers(Position(position.counts) for position in self.all)
        self._after_one_hit = {
            reach: self._numbers(army.after(position, reach, 1) for position in self.all)
            for reach in enemy.reaches
        }
        self.escorts = sorted({army.escort(position) for position in self.all})
        self.escort = np.array([self.escorts.index(army.escort(each)) for each in self.all])
        self._after = cache(self._tabulate_losses)

    def __len__(self) -> int:
        return len(self.all)

    def fire(
        self, enemies: Sequence[Escort], step: Step, first_round: bool
    ) -> dict[Reach, Chances]:
        """For each kind of hit, its chances by the enemy's escort, our position and hits."""
        found: dict[Reach, dict[tuple[int, int], Chances]] = {r: {} for r in self.army.reaches}
        for which, escort in enumerate(enemies):
            for number, position in enumerate(self.all):
                for volley in self.army.volleys(position, escort, step, first_round):
                    chances = hit_chances(volley, self.army.battle.low_luck)
                    found[volley.reach][which, number] = chances
        tables = {}
        for reach, rows in found.items():
            if rows:
                tables[reach] = np.zeros((len(enemies), len(self), max(map(len, rows.values()))))
                tables[reach][:, :, 0] = 1
                for (which, number), chances in rows.items():
                    tables[reach][which, number, : len(chances)] = chances
        return tables

    def under_fire(self, starts: Indices, fire: dict[Reach, Chances]) -> tuple[Indices, Chances]:
        """Where each start may end, given its own row of each volley's chances.

        Gives the positions reached, and the chances of them with a row for each start.
        """
        rows = np.arange(len(starts))
        reached, columns = self._distinct(self._settled[starts])
        chances = np.zeros((len(starts), len(reached)))
        chances[rows, columns] = 1
        for reach, hits in fire.items():
            most = np.flatnonzero(hits.any(axis=0))[-1]
            if most:
                rows, columns = chances.nonzero()
                reached, after = self._distinct(
                    self._after(reach, hits.shape[1])[reached, : most + 1]
                )
                cells = rows[:, None] * len(reached) + after[columns]
                weights = chances[rows, columns][:, None] * hits[rows, : most + 1]
                sums = np.bincount(cells.ravel(), weights.ravel(), len(starts) * len(reached))
                chances = sums.reshape(len(starts), -1).astype(np.float64, copy=False)
        return reached, chances

    def _distinct(self, numbers: Indices) -> tuple[Indices, Indices]:
        """As `np.unique` with its inverse, without the cost of sorting."""
        seen = np.zeros(len(self), np.intp)
        seen[numbers] = 1
        return seen.nonzero()[0], (seen.cumsum() - 1)[numbers]

    def _tabulate_losses(self, reach: Reach, width: int) -> Indices:
        """The position that follows, by position and hits."""
        table = np.empty((len(self), width), np.intp)
        table[:, 0] = np.arange(len(self))
        for hits in range(1, width):
            table[:, hits] = self._after_one_hit[reach][table[:, hits - 1]]
        return table

    def _numbers(self, positions: Iterable[Position]) -> Indices:
        return np.array([self.number[position] for position in positions])


def _reachable(army: Army, starts: Iterable[Position], reaches: list[Reach]) -> set[Position]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        position = waiting.pop()
        following = {Position(position.counts), *(army.after(position, r, 1) for r in reaches)}
        waiting += following - found
        found |= following
        if len(found) > MOST_POSITIONS:
            raise TooIntricate(f"{MOST_POSITIONS:,} sets of survivors a side")
    return found

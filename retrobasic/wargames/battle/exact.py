"""Pushing probability through the matrix of attacker's positions by defender's positions.

Once both positions are known, the two sides' losses in a step are independent. So a whole row
of the matrix moves on by one matrix product.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retrobasic.wargames.battle.army import Position, Step
from retrobasic.wargames.battle.combat import Combat, Standing, Verdict, verdict_on
from retrobasic.wargames.battle.positions import Chances, Indices, Positions, hit_chances
from retrobasic.wargames.battle.setup import TooIntricate
from retrobasic.wargames.battle.volleys import Reach
from retrobasic.wargames.progress import watched_range

MOST_PAIRS_ON_LAND = 1_000_000
MOST_PAIRS_AT_SEA = 400_000
_BELOW_ROUNDING = 1e-18


class _Exchange(NamedTuple):
    """One step of a round, from one attacking position against many defending ones."""

    attackers: Indices
    attacker_chances: Chances
    defenders: Indices
    defender_chances: Chances

    def push(self, chances: Chances, onto: Chances) -> None:
        moved = (self.attacker_chances.T * chances) @ self.defender_chances
        onto[self.attackers[:, None], self.defenders] += moved

    def within_row(self, row: int, columns: Indices) -> Chances:
        """The moves from column to column in which the attacker loses nothing."""
        moves = np.zeros((len(columns), len(columns)))
        if self.attackers[0] == row:
            unharmed = self.attacker_chances[:, :1]
            moves[:, self.defenders - columns[0]] = unharmed * self.defender_chances
        return moves


class Matrix:
    """The chance of each pair of positions, as a battle goes on."""

    def __init__(self, combat: Combat) -> None:
        self.combat = combat
        opening = _after_aa_fire(combat)
        self._attacker = Positions(combat.attacker, opening, combat.defender)
        self._defender = Positions(combat.defender, [combat.defender.start], combat.attacker)
        most = MOST_PAIRS_AT_SEA if combat.battle.kind == "naval" else MOST_PAIRS_ON_LAND
        if len(self._attacker) * len(self._defender) > most:
            raise TooIntricate(f"{most:,} possible pairs of survivors")
        self._fire = cache(self._tabulate_fire)
        self._undecided = self._tabulate_undecided()
        self._fighting = np.zeros(self._undecided.shape)
        self._ended = np.zeros(self._undecided.shape)
        for position, chance in opening.items():
            self._fighting[self._attacker.number[position], 0] = chance
        self.mean_rounds = 0.0

    def fight(self, most_rounds: int | None, dropping_below: float = 0) -> None:
        """Follow the battle from its start. Only a limited number of rounds can drop positions."""
        if self.combat.never_starts:
            return
        self._fight_round(dropping_below, first_round=True)
        if most_rounds is None:
            self._fight_to_the_end()
            return
        for _ in watched_range(most_rounds - 1):
            if self._fighting.sum() > _BELOW_ROUNDING:
                self._fight_round(dropping_below, first_round=False)

    def positions(self) -> Iterator[tuple[Verdict | None, Position, Position, float]]:
        """Wherever the battle may now stand, with the verdict there and the chance of it."""
        chances = self._ended + self._fighting
        for row, column in np.argwhere(chances > 0).tolist():
            attacker, defender = self._attacker.all[row], self._defender.all[column]
            verdict = self.combat.verdict(attacker, defender)
            yield verdict, attacker, defender, chances.item(row, column)

    def _fight_round(self, dropping_below: float, first_round: bool) -> None:
        chances = self._fighting
        self.mean_rounds += float(chances.sum())
        # Without bombardment the first round is like any other, and can share their tables.
        bombarding = first_round and bool(self.combat.attacker.bombardment)
        for step in Step:
            if any(self._fire(step, first_round=bombarding)):
                before, chances = chances, np.zeros_like(chances)
                for row in np.flatnonzero(before.any(axis=1)).tolist():
                    columns = np.flatnonzero(before[row])
                    exchange = self._exchange(row, columns, step, first_round=bombarding)
                    exchange.push(before[row, columns], onto=chances)
        chances[chances < dropping_below] = 0
        self._fighting = chances * self._undecided
        self._ended += chances * ~self._undecided

    def _fight_to_the_end(self) -> None:
        """Losses only lead to later rows, so each row is finished before the next is begun.

        Within a row the battle may linger for any number of rounds. Solving a triangular system
        adds them all up, which gives the mean number of times that each position is met.
        """
        fighting, struck = self._fighting, np.zeros_like(self._fighting)
        has_first_strike = any(self._fire(Step.FIRST_STRIKE, first_round=False))
        for row in watched_range(len(self._attacker)):
            occupied = np.flatnonzero(fighting[row] + struck[row])
            if not len(occupied):
                continue
            columns = np.arange(occupied[0], len(self._defender))
            undecided, already_struck = self._undecided[row, columns], struck[row, columns]
            general = self._exchange(row, columns, Step.GENERAL_FIRE, first_round=False)
            whole_round = general.within_row(row, columns)
            arriving = fighting[row, columns] + already_struck @ whole_round
            if has_first_strike:
                strike = self._exchange(row, columns, Step.FIRST_STRIKE, first_round=False)
                whole_round = strike.within_row(row, columns) @ whole_round
            visits = np.linalg.solve(np.eye(len(columns)) - whole_round.T * undecided, arriving)
            self._ended[row, columns] += visits * ~undecided
            visits *= undecided
            self.mean_rounds += float(visits.sum())
            if has_first_strike:
                strike.push(visits, onto=struck)
                visits = struck[row, columns]
            general.push(visits, onto=fighting)
        fighting[:] = 0

    def _exchange(self, row: int, columns: Indices, step: Step, first_round: bool) -> _Exchange:
        attacker, defender = self._attacker, self._defender
        attacking, defending = self._fire(step, first_round=first_round)
        at_attacker = {r: table[attacker.escort[row], columns] for r, table in defending.items()}
        at_defender = {r: table[defender.escort[columns], row] for r, table in attacking.items()}
        return _Exchange(
            *attacker.under_fire(np.full(len(columns), row), at_attacker),
            *defender.under_fire(columns, at_defender),
        )

    def _tabulate_fire(
        self, step: Step, first_round: bool
    ) -> tuple[dict[Reach, Chances], dict[Reach, Chances]]:
        return (
            self._attacker.fire(self._defender.escorts, step, first_round),
            self._defender.fire(self._attacker.escorts, step, first_round),
        )

    def _tabulate_undecided(self) -> NDArray[np.bool_]:
        attackers, rows = self._standings(self._attacker)
        defenders, columns = self._standings(self._defender)
        table = [[verdict_on(ours, theirs) is None for theirs in defenders] for ours in attackers]
        return np.array(table)[np.ix_(rows, columns)]

    def _standings(self, positions: Positions) -> tuple[list[Standing], list[int]]:
        """The few different standings, and which of them each position has."""
        standings = [self.combat.standing(positions.army, each) for each in positions.all]
        numbers = {standing: number for number, standing in enumerate(dict.fromkeys(standings))}
        return list(numbers), [numbers[standing] for standing in standings]


def _after_aa_fire(combat: Combat) -> dict[Position, float]:
    chances = {combat.attacker.start: 1.0}
    for volley in combat.aa_fire:
        before, chances = chances, defaultdict(float)
        for hits, chance_of_hits in enumerate(hit_chances(volley, combat.battle.low_luck)):
            for position, chance in before.items():
                after = combat.attacker.after(position, volley.reach, hits)
                chances[after] += chance * chance_of_hits
    return chances

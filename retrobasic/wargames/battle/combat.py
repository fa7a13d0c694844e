"""The rules that take both sides: AA fire, and when and how a battle ends."""

from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import NamedTuple

from retrobasic.wargames.battle.army import Army, Escort, Position
from retrobasic.wargames.battle.forces import Force
from retrobasic.wargames.battle.setup import Battle
from retrobasic.wargames.battle.volleys import Reach, Shots, Volley

_AA_HITS_ON = 1


class Verdict(Enum):
    ATTACKER_WINS = "attacker_wins"
    DEFENDER_WINS = "defender_wins"
    BOTH_DESTROYED = "both_destroyed"
    STALEMATE = "stalemate"
    RETREATS = "retreats"


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a battle ended, and who was left."""

    verdict: Verdict
    attacker: Force
    defender: Force
    captures: bool
    is_win: bool
    """Hall's single figure: a capture if the attacker set out to make one, else any victory."""


class Standing(NamedTuple):
    """All that decides, between rounds, whether a side fights on."""

    alive: bool
    defenceless: bool
    fires: frozenset[Reach]
    exposed_to: frozenset[Reach]
    withdraws: bool

    def can_hurt(self, enemy: "Standing") -> bool:
        return not self.fires.isdisjoint(enemy.exposed_to)

    def is_beaten_by(self, enemy: "Standing") -> bool:
        return not self.alive or (self.defenceless and enemy.can_hurt(self))


def verdict_on(attacker: Standing, defender: Standing) -> Verdict | None:
    """How things stand after a round. None means that there will be another."""
    if attacker.is_beaten_by(defender):
        return Verdict.DEFENDER_WINS if defender.alive else Verdict.BOTH_DESTROYED
    if defender.is_beaten_by(attacker):
        return Verdict.ATTACKER_WINS
    if not attacker.can_hurt(defender) and not defender.can_hurt(attacker):
        return Verdict.STALEMATE
    return Verdict.RETREATS if attacker.withdraws else None


class Combat:
    """Shared by the exact engine and the one that rolls dice.

    With `breaking_off`, no loss of air makes the attacker leave once it can no longer win.
    """

    def __init__(self, battle: Battle, breaking_off: bool) -> None:
        self.battle = battle
        self.attacker = Army(battle, "attacker")
        self.defender = Army(battle, "defender")
        self._breaking_off = breaking_off and battle.no_loss_of_air
        self._aircraft = self.attacker.count(self.attacker.start, "air")
        has_troops = self.attacker.count(self.attacker.start, "land") > 0
        self.aims_to_capture = has_troops or battle.no_loss_of_air
        self.aa_fire = self._aa_fire()
        self.standing = cache(self._standing)
        self.could_capture = cache(self._could_capture)
        self.never_starts = (
            self.verdict(self.attacker.start, self.defender.start) is Verdict.STALEMATE
        )

    def verdict(self, attacker: Position, defender: Position) -> Verdict | None:
        return verdict_on(
            self.standing(self.attacker, attacker), self.standing(self.defender, defender)
        )

    def result(self, verdict: Verdict, attacker: Position, defender: Position) -> Result:
        """Defenceless units on the losing side are swept away here."""
        won, lost = verdict is Verdict.ATTACKER_WINS, verdict is Verdict.DEFENDER_WINS
        captures = won and self.could_capture(attacker)
        return Result(
            verdict=verdict,
            attacker=Force({}) if lost else self.attacker.force(attacker),
            defender=Force({}) if won else self.defender.force(defender),
            captures=captures,
            is_win=captures if self.aims_to_capture else won,
        )

    def _could_capture(self, attacker: Position) -> bool:
        lost_air = self.attacker.count(attacker, "air") < self._aircraft
        forfeit = self.battle.no_loss_of_air and lost_air
        return self.attacker.count(attacker, "land") > 0 and not forfeit

    def _aa_fire(self) -> list[Volley]:
        edition, attackers = self.attacker.edition, self.battle.forces["attacker"]
        aircraft = edition.names("air")
        if self.battle.aa_gun and edition.aa_picks_its_victim:
            targets = {frozenset([name]): n for name, n in attackers.items() if name in aircraft}
        elif self.battle.aa_gun:
            targets = {aircraft: self._aircraft}
        else:
            defenders = self.battle.forces["defender"].items()
            shots = sum(edition.units[name].aa_shots * count for name, count in defenders)
            targets = {aircraft: min(shots, self._aircraft)}
        return [Volley(Reach(units), (Shots(n, _AA_HITS_ON),)) for units, n in targets.items() if n]

    def _standing(self, army: Army, position: Position) -> Standing:
        enemy = self.defender if army is self.attacker else self.attacker
        force = army.force(position)
        target = Escort(destroyer=False, submarine="submarine" in enemy.force(enemy.start))
        volleys = army.later_volleys(position, target)
        too_few = force.size <= (self.battle.retreat_at or 0)
        return Standing(
            alive=bool(force),
            defenceless=all(army.edition.units[name].defenceless for name in force),
            fires=frozenset(volley.reach for volley in volleys),
            exposed_to=frozenset(reach for reach in enemy.reaches if army.exposed(position, reach)),
            withdraws=army is self.attacker
            and (too_few or (self._breaking_off and not self._could_capture(position))),
        )

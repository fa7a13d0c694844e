"""Hall's Calculate: the exact odds, and his own approximation of them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import fsum
from typing import TYPE_CHECKING

from retrobasic.wargames.battle.army import Army, Escort, Position, Step
from retrobasic.wargames.battle.combat import Combat, Result, Verdict
from retrobasic.wargames.battle.editions import Role
from retrobasic.wargames.battle.forces import Force
from retrobasic.wargames.battle.setup import Battle

if TYPE_CHECKING:
    from retrobasic.wargames.battle.exact import Matrix

TOP = 10
_HALLS_ROUNDS, _HALLS_LEAST_CHANCE = 6, 0.0001


@dataclass(frozen=True, kw_only=True)
class Odds:
    """The first five chances add up to 1. `captures` is a part of `attacker_wins`."""

    attacker_wins: float
    defender_wins: float
    both_destroyed: float
    stalemate: float
    retreats: float
    captures: float
    win: float
    """Hall's single figure: see `Result.is_win`."""
    rounds: float
    attacker_loss: float
    defender_loss: float
    """The mean cost of the units lost, in IPCs."""
    results: Mapping[Result, float] = field(repr=False)
    """Every way for the battle to end, likeliest first."""

    @property
    def ipc_swing(self) -> float:
        """Above zero, the defender can expect to lose more than the attacker."""
        return self.defender_loss - self.attacker_loss

    def survivors(self, side: Role) -> dict[int, float]:
        """The chance of each number of units that one side may have left, fewest first."""
        chances: dict[int, float] = defaultdict(float)
        for result, chance in self.results.items():
            chances[getattr(result, side).size] += chance
        return dict(sorted(chances.items()))


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """What Hall's short cuts make of the figures of the same names in `Odds`."""

    attacker_wins: float
    win: float


def odds(battle: Battle) -> Odds:
    """The exact odds. No loss of air narrows `captures`, but the battle is still fought out."""
    return _odds(Combat(battle, breaking_off=False))


def top_ten(battle: Battle) -> list[tuple[Result, float]]:
    """The likeliest results of fighting with dice, where no loss of air does mean breaking off."""
    return list(_odds(Combat(battle, breaking_off=True)).results.items())[:TOP]


def halls_estimate(battle: Battle) -> Estimate:
    """Drop unlikely positions, and after six rounds award the battle to the stronger side."""
    combat = Combat(battle, breaking_off=False)
    rounds = min(_HALLS_ROUNDS, battle.retreat_after or _HALLS_ROUNDS)
    victories = wins = 0.0
    for verdict, attacker, defender, chance in _fought(
        combat, rounds, _HALLS_LEAST_CHANCE
    ).positions():
        if verdict is None and rounds != battle.retreat_after:
            stronger = _strength(combat.attacker, attacker) > _strength(combat.defender, defender)
            verdict = Verdict.ATTACKER_WINS if stronger else Verdict.DEFENDER_WINS
        if verdict is Verdict.ATTACKER_WINS:
            victories += chance
            wins += chance * combat.result(verdict, attacker, defender).is_win
    return Estimate(attacker_wins=victories, win=wins)


def _fought(combat: Combat, most_rounds: int | None, dropping_below: float = 0) -> "Matrix":
    from retrobasic.wargames.battle.exact import Matrix

    matrix = Matrix(combat)
    matrix.fight(most_rounds, dropping_below)
    return matrix


def _odds(combat: Combat) -> Odds:
    matrix = _fought(combat, combat.battle.retreat_after)
    results: dict[Result, float] = defaultdict(float)
    for verdict, attacker, defender, chance in matrix.positions():
        results[combat.result(verdict or Verdict.RETREATS, attacker, defender)] += chance
    ranked = sorted(results.items(), key=lambda item: -item[1])
    return Odds(
        **{v.value: _total([p for each, p in ranked if each.verdict is v]) for v in Verdict},
        captures=_total([chance for result, chance in ranked if result.captures]),
        win=_total([chance for result, chance in ranked if result.is_win]),
        rounds=matrix.mean_rounds,
        attacker_loss=_mean_loss(combat.attacker, results),
        defender_loss=_mean_loss(combat.defender, results),
        results=dict(ranked),
    )


def _total(chances: list[float]) -> float:
    """Rounding must not carry a certainty past 1."""
    return min(1.0, fsum(chances))


def _mean_loss(army: Army, results: Mapping[Result, float]) -> float:
    def cost(force: Force) -> int:
        return sum(army.edition.units[name].cost * count for name, count in force.items())

    chances: dict[Force, float] = defaultdict(float)
    for result, chance in results.items():
        chances[getattr(result, army.role)] += chance
    at_start = cost(army.force(army.start))
    return fsum((at_start - cost(left)) * chance for left, chance in chances.items())


def _strength(army: Army, position: Position) -> int:
    unescorted = Escort(destroyer=False, submarine=False)
    return sum(v.power for step in Step for v in army.volleys(position, unescorted, step, False))

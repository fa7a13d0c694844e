"""Hall's Execute: fighting a battle with dice."""

from collections import Counter
from dataclasses import dataclass

from retrobasic.wargames.battle.army import Army, Position, Step
from retrobasic.wargames.battle.combat import Combat, Result, Verdict
from retrobasic.wargames.battle.forces import Force
from retrobasic.wargames.battle.setup import Battle
from retrobasic.wargames.battle.volleys import Volley
from retrobasic.wargames.progress import watched_range
from retrobasic.wargames.rolling import DiceSource, dice_source
from retrobasic.wargames.words import check_whole

HALLS_SAMPLE = 10_000
LARGEST_SAMPLE = 1_000_000


@dataclass
class Fire:
    """What one side's dice showed, and how many hits they scored."""

    dice: list[int]
    hits: int


@dataclass(frozen=True, kw_only=True)
class Round:
    """The fire of one round, and the forces that it left."""

    number: int
    aa_fire: Fire
    attacker_fire: Fire
    defender_fire: Fire
    attacker: Force
    defender: Force
    attacker_damaged: int
    defender_damaged: int
    """Battleships that are afloat with one hit."""


class Fight:
    """A battle in progress. `result` is None until it is over.

    The dice go to the AA gun, the first strike and then the general fire; in each, to the
    attacker before the defender, and to units in their order of loss.
    """

    def __init__(self, battle: Battle, source: DiceSource | None = None) -> None:
        self.battle = battle
        self._combat = Combat(battle, breaking_off=True)
        self._source = source or dice_source()
        self.reset()

    def reset(self) -> None:
        """Put the forces back. The dice carry on."""
        combat = self._combat
        self._attacker, self._defender = combat.attacker.start, combat.defender.start
        self.rounds: list[Round] = []
        self.result: Result | None = None
        if combat.never_starts:
            self.result = combat.result(Verdict.STALEMATE, self._attacker, self._defender)

    def one_round(self) -> Round | None:
        """Fight one more round, unless the battle is over."""
        if self.result:
            return None
        combat, number = self._combat, len(self.rounds) + 1
        attacker, defender = combat.attacker, combat.defender
        aa_fire, attacker_fire, defender_fire = Fire([], 0), Fire([], 0), Fire([], 0)
        if number == 1:
            self._attacker = self._shoot(combat.aa_fire, aa_fire, attacker, self._attacker)
        for step in Step:
            ours, theirs = self._attacker, self._defender
            attacking = attacker.volleys(ours, defender.escort(theirs), step, number == 1)
            defending = defender.volleys(theirs, attacker.escort(ours), step, number == 1)
            self._defender = self._shoot(attacking, attacker_fire, defender, theirs)
            self._attacker = self._shoot(defending, defender_fire, attacker, ours)

        verdict = combat.verdict(self._attacker, self._defender)
        if verdict or number == self.battle.retreat_after:
            self.result = combat.result(verdict or Verdict.RETREATS, self._attacker, self._defender)
        attackers = self.result.attacker if self.result else attacker.force(self._attacker)
        defenders = self.result.defender if self.result else defender.force(self._defender)
        self.rounds.append(
            Round(
                number=number,
                aa_fire=aa_fire,
                attacker_fire=attacker_fire,
                defender_fire=defender_fire,
                attacker=attackers,
                defender=defenders,
                attacker_damaged=attacker.damaged(self._attacker),
                defender_damaged=defender.damaged(self._defender),
            )
        )
        return self.rounds[-1]

    def complete(self) -> Result:
        """Fight on to the end."""
        while not self.result:
            self.one_round()
        return self.result

    def _shoot(self, volleys: list[Volley], fire: Fire, target: Army, start: Position) -> Position:
        """No dice are rolled for a volley that has nothing to aim at."""
        position = Position(start.counts)
        for volley in volleys:
            if target.exposed(start, volley.reach):
                hits = volley.roll(self._source, self.battle.low_luck, fire.dice)
                fire.hits += hits
                position = target.after(position, volley.reach, hits)
        return position


def sample(
    battle: Battle, battles: int = HALLS_SAMPLE, source: DiceSource | None = None
) -> Counter[Result]:
    """Fight whole battles, and count each result. `most_common(10)` of it is Hall's TopTen."""
    check_whole(battles, "the number of battles", 1, LARGEST_SAMPLE)
    fight = Fight(battle, source)
    results: Counter[Result] = Counter()
    for _ in watched_range(battles):
        results[fight.complete()] += 1
        fight.reset()
    return results


def wins_in(results: Counter[Result]) -> int:
    return sum(count for result, count in results.items() if result.is_win)

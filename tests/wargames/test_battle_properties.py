"""The exact engine against brute force on small battles, and against dice on large ones."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrobasic.wargames import dice_source
from retrobasic.wargames.battle import Battle, Verdict, odds, sample, top_ten
from retrobasic.wargames.battle.editions import EDITIONS, KINDS, ROLES
from retrobasic.wargames.battle.setup import SWITCHES

AIR = {"fighter", "bomber"}
LAND = {"antiaircraft", "infantry", "artillery", "armor"}
SHIPS = {"hull", "transport", "submarine", "destroyer", "cruiser", "carrier", "battleship"}
ANY = AIR | LAND | SHIPS
A, D = 0, 1

every_rule_set = pytest.mark.parametrize(("rules", "kind"), list(product(EDITIONS, KINDS)))


class BruteForce:
    """The rule books followed plainly, sharing only the units' numbers with the engines.

    A side is a tuple of units in their order of loss. A "hull" is a battleship's first hit.
    """

    def __init__(self, battle):
        self.battle, self.rules = battle, battle.rules
        self.units = EDITIONS[battle.rules].units
        self.modern = battle.rules in ("anniversary", "1942")
        attacker, defender = (self.lined_up(battle.forces[role]) for role in ROLES)
        self.offshore = []
        if battle.kind == "amphibious":
            self.offshore = [4] * attacker.count("battleship") + [3] * attacker.count("cruiser")
            attacker = [unit for unit in attacker if unit not in SHIPS]
            if self.modern:
                del self.offshore[sum(unit in LAND for unit in attacker) :]
        if battle.take_at_all_costs and (troops := LAND.intersection(attacker)):
            dearest = max(troops, key=lambda unit: self.units[unit].cost)
            attacker.remove(dearest)
            attacker.append(dearest)
        self.start = (tuple(attacker), tuple(defender))
        self.ends_from = cache(self.ends_from)

    def lined_up(self, force):
        hulls = force.get("battleship", 0) if self.rules != "classic" else 0
        return ["hull"] * hulls + list(Counter(force).elements())

    def dice(self, sides, side, names):
        """Each die as its hit number and its chance of hitting."""
        battle, numbers = self.battle, []
        support = sides[side].count("artillery")
        for name in sides[side]:
            if name not in names or name == "hull":
                continue
            number = self.units[name].defence if side == D else self.units[name].attack
            if (side, name) == (A, "infantry") and support:
                number, support = 2, support - 1
            number += (side, name, battle.super_subs) == (A, "submarine", True)
            number += (side, name, battle.jet_power) == (D, "fighter", True)
            if (side, name, battle.heavy_bombers) == (A, "bomber", True):
                heavy = {"classic": plain([4] * 3), "revised": plain([4] * 2)}
                numbers += heavy.get(self.rules, [(5, 8 / 9)])
            elif number:
                numbers += plain([number])
        return numbers

    def hits(self, dice):
        if self.battle.low_luck:
            sure, rest = divmod(sum(number for number, _ in dice), 6)
            return {sure: 1 - rest / 6, sure + 1: rest / 6}
        chances = {0: 1.0}
        for _, chance in dice:
            before, chances = chances, defaultdict(float)
            for hits, so_far in before.items():
                chances[hits] += so_far * (1 - chance)
                chances[hits + 1] += so_far * chance
        return chances

    def fired(self, sides, volleys):
        """Every way for (side, dice, targets) volleys to fall, and its chance."""
        outcomes = {sides: 1.0}
        for side, dice, targets in volleys:
            before, outcomes = outcomes, defaultdict(float)
            for (now, chance), (hits, p) in product(before.items(), self.hits(dice).items()):
                left = list(now[1 - side])
                for victim in [unit for unit in left if unit in targets][:hits]:
                    left.remove(victim)
                after = (now[A], tuple(left)) if side == A else (tuple(left), now[D])
                outcomes[after] += chance * p
        return {after: chance for after, chance in outcomes.items() if chance}

    def aa_fire(self):
        aircraft = [unit for unit in self.start[A] if unit in AIR]
        if self.battle.aa_gun and self.rules != "classic":
            return [(D, plain([1] * aircraft.count(name)), {name}) for name in AIR]
        shots = len(aircraft) if self.battle.aa_gun else 3 * self.start[D].count("antiaircraft")
        return [(D, plain([1] * min(shots, len(aircraft))), AIR)]

    def surface_volleys(self, sides, side, extra=()):
        blind = self.modern and "destroyer" not in sides[side] and "submarine" in sides[1 - side]
        apart = AIR if blind else set()
        rest = self.dice(sides, side, ANY - {"submarine"} - apart) + plain(extra)
        return [(side, self.dice(sides, side, apart), ANY - {"submarine"}), (side, rest, ANY)]

    def round(self, sides, offshore):
        def submarines(now, side):
            return side, self.dice(now, side, {"submarine"}), SHIPS

        deadly = [
            side
            for side in (A, D)
            if "destroyer" not in sides[1 - side] and (side == A or self.rules != "classic")
        ]
        first = [submarines(sides, side) for side in deadly]
        if self.rules == "revised":
            first, offshore = [*first, (A, plain(offshore), ANY)], []
        outcomes = defaultdict(float)
        for now, chance in self.fired(sides, first).items():
            afloat = sides if self.rules == "revised" else now
            volleys = [submarines(afloat, side) for side in (A, D) if side not in deadly]
            volleys += self.surface_volleys(now, A, offshore) + self.surface_volleys(now, D)
            for after, p in self.fired(now, volleys).items():
                outcomes[self.swept(after)] += chance * p
        return outcomes

    def can_hit(self, sides, side):
        volleys = [(side, self.dice(sides, side, {"submarine"}), SHIPS)]
        volleys += self.surface_volleys(sides, side)
        return any(dice and targets.intersection(sides[1 - side]) for _, dice, targets in volleys)

    def swept(self, sides):
        helpless = {"transport", "antiaircraft"} if self.modern else set()
        return tuple(
            ()
            if helpless.issuperset(sides[side]) and self.can_hit(sides, 1 - side)
            else sides[side]
            for side in (A, D)
        )

    def verdict(self, sides, rounds):
        if not all(sides):
            wiped_out = Verdict.DEFENDER_WINS if sides[D] else Verdict.BOTH_DESTROYED
            return Verdict.ATTACKER_WINS if sides[A] else wiped_out
        if not self.can_hit(sides, A) and not self.can_hit(sides, D):
            return Verdict.STALEMATE
        too_few = len(sides[A]) - sides[A].count("hull") <= (self.battle.retreat_at or 0)
        retreats = rounds and (too_few or rounds == self.battle.retreat_after)
        return Verdict.RETREATS if retreats else None

    def ends_from(self, sides, rounds):
        """The chance of each ending, and under "rounds" the mean number still to come."""
        if verdict := self.verdict(sides, rounds):
            return {(verdict, *(tuple(sorted(u for u in s if u != "hull")) for s in sides)): 1.0}
        later = rounds + 1 if self.battle.retreat_after else 1
        ends, no_change = defaultdict(float, rounds=1.0), 0.0
        for now, chance in self.fired(sides, [] if rounds else self.aa_fire()).items():
            for after, p in self.round(now, [] if rounds else self.offshore).items():
                if (after, later) == (sides, rounds):
                    no_change += chance * p
                    continue
                for end, share in self.ends_from(after, later).items():
                    ends[end] += chance * p * share
        return {end: chance / (1 - no_change) for end, chance in ends.items()}


def plain(numbers):
    return [(number, number / 6) for number in numbers]


@st.composite
def battles(draw, rules, kind, least, most):
    edition, chosen = EDITIONS[rules], {}
    for role in ROLES:
        allowed = edition.allowed(kind, role)
        units = draw(st.lists(st.sampled_from(allowed), min_size=least, max_size=most))
        chosen[role] = Counter(units + ["infantry"] * (kind == "amphibious"))
        movable = [name for name in allowed if not edition.units[name].lost_last]
        chosen[f"{role}_order"] = draw(st.just(()) | st.permutations(movable))
    chosen |= {name: draw(st.booleans()) for name in SWITCHES if not edition.lacks(name, kind)}
    for name in "retreat_after", "retreat_at":
        chosen[name] = draw(st.sampled_from([None, None, None, 1, 2, 3]))
    return Battle(kind=kind, rules=rules, **chosen)


def assert_as_brute_force(battle):
    exact, brute_force = odds(battle), BruteForce(battle)
    found = {"rounds": exact.rounds}
    for result, chance in exact.results.items():
        sides = (tuple(sorted(Counter(f).elements())) for f in (result.attacker, result.defender))
        found[result.verdict, *sides] = chance
    assert found == pytest.approx(
        {"rounds": 0} | brute_force.ends_from(brute_force.start, 0), abs=1e-12
    )


@every_rule_set
@settings(max_examples=25)
@given(data=st.data())
def test_small_battles_agree_with_brute_force(rules, kind, data):
    assert_as_brute_force(data.draw(battles(rules, kind, 1, 5)))


@pytest.mark.parametrize("rules", ["revised", "anniversary", "1942"])
@pytest.mark.parametrize("low_luck", [False, True])
def test_every_pairing_of_submarines_and_escorts_agrees_with_brute_force(rules, low_luck):
    fleets = ["2 subs 1 fighter 1 transport", "1 sub 1 destroyer 1 fighter", "2 subs 1 battleship"]
    for attacker, defender in product(fleets, repeat=2):
        settings = {"rules": rules, "low_luck": low_luck, "attacker_order": "destroyer"}
        assert_as_brute_force(Battle(attacker, defender, kind="naval", **settings))


@every_rule_set
@settings(max_examples=3)
@given(data=st.data())
def test_large_battles_agree_with_dice(rules, kind, data):
    battle, runs = data.draw(battles(rules, kind, 10, 14)), 600
    rolled = sample(battle, runs, dice_source(seed=1))
    wins = sum(count for result, count in rolled.items() if result.is_win)
    seen = [(wins, odds(battle).win), *((rolled[result], p) for result, p in top_ten(battle))]
    for count, chance in seen:
        assert abs(count - runs * chance) <= 1.5 + 4.5 * sqrt(runs * chance * abs(1 - chance))
    if not battle.no_loss_of_air:
        assert rolled.keys() <= odds(battle).results.keys()

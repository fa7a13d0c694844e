"""One side of a battle: what it fires, and what it loses."""

from collections import Counter
from collections.abc import Callable
from enum import Enum
from functools import cache, cached_property, partial
from typing import NamedTuple

from retrobasic.wargames.battle.editions import EDITIONS, Role, Unit
from retrobasic.wargames.battle.forces import Force
from retrobasic.wargames.battle.setup import Battle
from retrobasic.wargames.battle.volleys import Reach, Shots, Volley

_SUPPORTED_INFANTRY_HIT_ON = 2
_SUPER_SUBS_HIT_ON = 3
_JETS_HIT_ON = 5


class Step(Enum):
    """The halves of a round. In each, both sides fire at once and then take their losses."""

    FIRST_STRIKE = 1
    GENERAL_FIRE = 2


class Position(NamedTuple):
    """What is left of an army."""

    counts: tuple[int, ...]
    """One for each place in the order of loss."""
    sinking: int = 0
    """Submarines lost to this round's first strike that have their shot still to fire."""


class Escort(NamedTuple):
    """All that the other side's choice of volleys depends on."""

    destroyer: bool
    submarine: bool


class _Place(NamedTuple):
    unit: Unit
    is_damage: bool = False
    """The first hit on a two-hit ship, which costs no unit."""


def hit_number(unit: Unit, role: Role, is_on: Callable[[str], bool]) -> int:
    """What the unit hits on without support, given which switches of `Battle` are on."""
    if role == "defender":
        return _JETS_HIT_ON if unit.name == "fighter" and is_on("jet_power") else unit.defence
    return _SUPER_SUBS_HIT_ON if unit.name == "submarine" and is_on("super_subs") else unit.attack


class Army:
    def __init__(self, battle: Battle, role: Role) -> None:
        self.battle = battle
        self.role = role
        self.edition = edition = EDITIONS[battle.rules]
        fighting = dict(battle.forces[role])
        self.bombardment = self._take_ships_offshore(fighting)
        places = self._order_of_loss(fighting)
        self._places = [place for place, _ in places]
        self.start = Position(tuple(count for _, count in places))

        self._anything = Reach(frozenset(edition.units))
        self._ships = Reach(edition.names("sea"))
        self._ships_that_reply = Reach(edition.names("sea"), sunk_submarines_fire=True)
        self._no_submarines = Reach(self._anything.units - {"submarine"})

        # 10,000 battles pass through the same few positions again and again.
        self.force = cache(self._force)
        self.escort = cache(self._escort)
        self.volleys = cache(self._volleys)
        self.after = cache(self._after)

    @cached_property
    def reaches(self) -> list[Reach]:
        """Every kind of hit that this army might score, in the order of allotting them."""
        force, edition = self.force(self.start), self.edition
        submarines = "submarine" in force
        possible = {
            self._ships_that_reply: submarines
            and edition.sunk_submarines_fire
            and "destroyer" in force,
            self._ships: submarines,
            self._no_submarines: edition.air_needs_destroyer and self.count(self.start, "air") > 0,
            self._anything: True,
        }
        return [reach for reach, is_possible in possible.items() if is_possible]

    def count(self, position: Position, domain: str) -> int:
        units = self.edition.units
        return sum(n for name, n in self.force(position).items() if units[name].domain == domain)

    def damaged(self, position: Position) -> int:
        """How many two-hit ships are afloat with one hit on them."""
        pairs = zip(self._places, position.counts, strict=True)
        return sum(-n if place.is_damage else n for place, n in pairs if place.unit.two_hits)

    def exposed(self, position: Position, reach: Reach) -> bool:
        return not reach.units.isdisjoint(self.force(position))

    def later_volleys(self, position: Position, enemy: Escort) -> list[Volley]:
        """All that the army fires in any round but the first."""
        first_round = False
        return [each for step in Step for each in self.volleys(position, enemy, step, first_round)]

    def _take_ships_offshore(self, fighting: dict[str, int]) -> tuple[Shots, ...]:
        if self.battle.kind != "amphibious":
            return ()
        edition = self.edition
        ships = [name for name in edition.bombarding for _ in range(fighting.pop(name, 0))]
        if edition.one_ship_a_unit:
            del ships[sum(fighting.get(name, 0) for name in edition.names("land")) :]
        return tuple(Shots(n, edition.units[name].attack) for name, n in Counter(ships).items())

    def _order_of_loss(self, fighting: dict[str, int]) -> list[tuple[_Place, int]]:
        counts = {self.edition.units[name]: count for name, count in fighting.items()}
        first = [(_Place(unit, is_damage=True), n) for unit, n in counts.items() if unit.two_hits]
        last = []
        on_land = [unit for unit in counts if unit.domain == "land"]
        if self.battle.take_at_all_costs and self.role == "attacker" and on_land:
            dearest = max(on_land, key=lambda unit: unit.cost)
            counts[dearest] -= 1
            last = [(_Place(dearest), 1)]
        return [*first, *((_Place(unit), count) for unit, count in counts.items()), *last]

    def _force(self, position: Position) -> Force:
        counts: dict[str, int] = {}
        for place, count in zip(self._places, position.counts, strict=True):
            if not place.is_damage:
                counts[place.unit.name] = counts.get(place.unit.name, 0) + count
        return Force(counts)

    def _escort(self, position: Position) -> Escort:
        force = self.force(position)
        return Escort("destroyer" in force, "submarine" in force)

    def _after(self, position: Position, reach: Reach, hits: int) -> Position:
        """Take hits in the order of loss. Those with nothing to fall on are wasted."""
        counts = list(position.counts)
        replies = reach.sunk_submarines_fire and not self.escort(position).destroyer
        sinking = position.sinking if replies else 0
        for index, place in enumerate(self._places):
            if place.unit.name in reach.units:
                lost = min(hits, counts[index])
                counts[index] -= lost
                hits -= lost
                if replies and place.unit.name == "submarine":
                    sinking += lost
        return Position(tuple(counts), sinking)

    def _volleys(
        self, position: Position, enemy: Escort, step: Step, first_round: bool
    ) -> list[Volley]:
        """What the army fires in one step, in the order in which the hits are allotted."""
        edition, force = self.edition, self.force(position)
        has_destroyer = "destroyer" in force
        fired: dict[Reach, list[Shots]] = {}

        strikes_first = self.role in edition.first_strike and not enemy.destroyer
        submarines = force.get("submarine", 0) + position.sinking
        if submarines and strikes_first == (step is Step.FIRST_STRIKE):
            # The enemy's submarines fire at the same moment, but our destroyer delays their hits.
            reply = strikes_first and edition.sunk_submarines_fire and has_destroyer
            reach = self._ships_that_reply if reply else self._ships
            fired[reach] = self._shots("submarine", submarines, force)

        general = []
        if step is Step.GENERAL_FIRE:
            air_is_blind = edition.air_needs_destroyer and enemy.submarine and not has_destroyer
            for name, count in force.items():
                if air_is_blind and edition.units[name].domain == "air":
                    from_the_air = fired.setdefault(self._no_submarines, [])
                    from_the_air += self._shots(name, count, force)
                elif name != "submarine":
                    general += self._shots(name, count, force)
        if first_round and edition.bombardment_strikes == (step is Step.FIRST_STRIKE):
            general += self.bombardment
        fired[self._anything] = general
        return [Volley(reach, tuple(shots)) for reach, shots in fired.items() if shots]

    def _shots(self, name: str, count: int, force: Force) -> list[Shots]:
        battle, unit = self.battle, self.edition.units[name]
        hits_on = hit_number(unit, self.role, partial(getattr, battle))
        heavy = self.edition.heavy_bombers if battle.heavy_bombers else None
        if self.role == "attacker" and name == "infantry":
            supported = min(count, force.get("artillery", 0))
            shots = [
                Shots(count - supported, hits_on),
                Shots(supported, _SUPPORTED_INFANTRY_HIT_ON),
            ]
        elif self.role == "attacker" and name == "bomber" and heavy:
            shots = [Shots(count * heavy["dice"], hits_on, heavy["best_of"])]
        else:
            shots = [Shots(count, hits_on)]
        return [each for each in shots if each.number and each.hits_on]

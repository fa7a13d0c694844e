"""What the player has entered on the set-up screens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from retrobasic.wargames.battle import Battle
from retrobasic.wargames.battle.editions import EDITIONS, ROLES, Edition, Role
from retrobasic.wargames.battle.notation import read_order
from retrobasic.wargames.battle.setup import SWITCHES


@dataclass
class Form:
    """Counts and switches that do not apply to the kind or the rules are kept, but not used."""

    kind: str = "land"
    rules: str = "classic"
    counts: Counter[tuple[str, Role, str]] = field(default_factory=Counter)
    switches: set[str] = field(default_factory=set)
    orders: dict[tuple[str, str, Role], list[str]] = field(default_factory=dict)
    retreat_after: int = 0
    retreat_at: int = 0
    shows_hall: bool = False

    @classmethod
    def filled_in(cls, forces: Sequence[str], settings: dict[str, Any], shows_hall: bool) -> Self:
        """From a command line: no forces or two, and the other arguments of a `Battle`."""
        form = cls(settings["kind"], settings["rules"], shows_hall=shows_hall)
        stand_in = "1 carrier" if form.kind == "naval" else "1 infantry"
        battle = Battle(*(forces or [stand_in, stand_in]), **settings)
        form.switches = {switch for switch in SWITCHES if settings[switch]}
        form.retreat_after, form.retreat_at = battle.retreat_after or 0, battle.retreat_at or 0
        for role in ROLES:
            usual = form.units(role)
            movable = list(filter(form.can_move, usual))
            chosen = [
                name for name in read_order(settings[f"{role}_order"], usual) if name in movable
            ]
            form.orders[form.kind, form.rules, role] = list(dict.fromkeys([*chosen, *usual]))
            for name, count in battle.forces[role].items() if forces else ():
                form.set_count(role, name, count)
        return form

    @property
    def edition(self) -> Edition:
        return EDITIONS[self.rules]

    def units(self, role: Role) -> list[str]:
        """In their order of loss, with those that cannot be moved at the end."""
        usual = sorted(self.edition.allowed(self.kind, role), key=self.can_move, reverse=True)
        return self.orders.setdefault((self.kind, self.rules, role), usual)

    def move(self, role: Role, name: str, places: int) -> None:
        order = self.units(role)
        here = order.index(name)
        there = here + places
        if 0 <= there < len(order) and self.can_move(name) and self.can_move(order[there]):
            order[here], order[there] = order[there], order[here]

    def can_move(self, name: str) -> bool:
        unit = self.edition.units[name]
        return not unit.lost_last and not (self.kind == "amphibious" and unit.domain == "sea")

    def count(self, role: Role, name: str) -> int:
        return self.counts[self.kind, role, name]

    def set_count(self, role: Role, name: str, count: int) -> None:
        self.counts[self.kind, role, name] = count

    def force(self, role: Role) -> dict[str, int]:
        return {name: count for name in self.units(role) if (count := self.count(role, name))}

    def clear(self) -> None:
        self.counts = Counter({key: n for key, n in self.counts.items() if key[0] != self.kind})

    def is_on(self, switch: str) -> bool:
        return switch in self.switches and not self.edition.lacks(switch, self.kind)

    def battle(self) -> Battle:
        """Raises RetrobasicError, saying what is amiss, if there is no battle yet."""
        return Battle(
            self.force("attacker"),
            self.force("defender"),
            kind=self.kind,
            rules=self.rules,
            attacker_order=tuple(self.units("attacker")),
            defender_order=tuple(self.units("defender")),
            retreat_after=self.retreat_after or None,
            retreat_at=self.retreat_at or None,
            **{switch: self.is_on(switch) for switch in SWITCHES},
        )

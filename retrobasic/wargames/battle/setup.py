"""What a battle is fought with, and under which rules."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.battle.editions import EDITIONS, KINDS, ROLES, Edition, Role
from retrobasic.wargames.battle.forces import MOST_UNITS, Force
from retrobasic.wargames.battle.notation import read_force, read_order
from retrobasic.wargames.words import check_whole, listed, quoted, suggestion

MOST_ROUNDS = 100


class Switch(NamedTuple):
    title: str
    effect: str


SWITCHES = {
    "aa_gun": Switch("AA gun", "One shot at each attacking aircraft, before the first round."),
    "take_at_all_costs": Switch(
        "take at all costs", "The attacker keeps one land unit to the very end."
    ),
    "no_loss_of_air": Switch("no loss of air", "A capture counts only if no aircraft is lost."),
    "heavy_bombers": Switch("heavy bombers", "Attacking bombers roll more dice."),
    "jet_power": Switch("jet power", "Defending fighters hit on 5 or less."),
    "super_subs": Switch("super subs", "Attacking submarines hit on 3 or less."),
    "low_luck": Switch("low luck", "Add up the hit numbers, and roll only for the remainder."),
}
"""The fields of `Battle` that are on or off. The command's flags are made from this table."""


class TooIntricate(RetrobasicError):
    """A battle can be fought with dice, but its exact odds would take too long."""

    def __init__(self, limit: str) -> None:
        super().__init__(
            f"this battle is over the limit for exact odds ({limit}): use fewer units, or sample it"
        )


@dataclass(frozen=True)
class Battle:
    """A battle as it stands before any die is rolled. Making one checks it.

    A force is text, such as "3 inf, 2 tanks", or a mapping from units to counts. An order of
    loss names the units to lose first; the rest follow in the usual order. The attacker retreats
    after round `retreat_after`, or after any round that leaves it `retreat_at` units or fewer.
    """

    attacker: str | Mapping[str, int] = field(compare=False)
    defender: str | Mapping[str, int] = field(compare=False)
    _: KW_ONLY
    kind: str = "land"
    rules: str = "classic"
    aa_gun: bool = False
    take_at_all_costs: bool = False
    no_loss_of_air: bool = False
    heavy_bombers: bool = False
    jet_power: bool = False
    super_subs: bool = False
    low_luck: bool = False
    attacker_order: str | Sequence[str] = field(default=(), compare=False)
    defender_order: str | Sequence[str] = field(default=(), compare=False)
    retreat_after: int | None = None
    retreat_at: int | None = None
    forces: Mapping[Role, Force] = field(init=False, repr=False, compare=False)
    """Each side's force as it was understood, in its order of loss."""
    _line_up: tuple[tuple[tuple[str, int], ...], ...] = field(init=False, repr=False)
    """Battles compare and hash by their forces in order, however those were spelled."""

    def __post_init__(self) -> None:
        for what, name, known in ("kind", self.kind, KINDS), ("rules", self.rules, EDITIONS):
            if name not in known:
                hint = suggestion(str(name), list(known))
                raise RetrobasicError(f"the {what} cannot be {quoted(name)}: {hint}")
        edition = EDITIONS[self.rules]
        for switch, (title, _) in SWITCHES.items():
            if getattr(self, switch) and (reason := edition.lacks(switch, self.kind)):
                raise RetrobasicError(f"the {title} option cannot be used: {reason}")
        if self.retreat_after is not None:
            check_whole(self.retreat_after, "the round to retreat after", 1, MOST_ROUNDS)
        if self.retreat_at is not None:
            check_whole(self.retreat_at, "the number of units to retreat at", 0, MOST_UNITS)
        object.__setattr__(self, "forces", {role: self._force(edition, role) for role in ROLES})
        line_up = tuple(tuple(force.items()) for force in self.forces.values())
        object.__setattr__(self, "_line_up", line_up)
        if self.kind == "amphibious" and edition.names("land").isdisjoint(self.forces["attacker"]):
            raise RetrobasicError("an amphibious attack needs a land unit to put ashore")

    def _force(self, edition: Edition, role: Role) -> Force:
        allowed = edition.allowed(self.kind, role)
        counts = read_force(getattr(self, role), allowed)
        for name in counts:
            if name not in allowed:
                raise RetrobasicError(self._why_not(edition, name, role))
        if not counts:
            raise RetrobasicError(f"the {role} needs at least one unit")
        if counts.total() > MOST_UNITS:
            raise RetrobasicError(
                f"the {role} has {counts.total()} units, over the limit of {MOST_UNITS}"
            )
        chosen = read_order(getattr(self, f"{role}_order"), allowed)
        for place, name in enumerate(chosen, start=1):
            if name not in edition.units:
                raise RetrobasicError(self._why_not(edition, name, role))
            if edition.units[name].lost_last and {*counts} - {*chosen[:place]}:
                raise RetrobasicError(f"under {edition.title} rules a {name} must be lost last")
        return Force({name: counts[name] for name in [*chosen, *allowed]})

    def _why_not(self, edition: Edition, name: str, role: Role) -> str:
        if name == "antiaircraft" and name not in edition.units:
            return f"under {edition.title} rules the AA gun is an option (--aa-gun), not a unit"
        if name not in edition.units:
            having = listed(rules for rules, other in EDITIONS.items() if name in other.units)
            return f"the {edition.title} rules have no {name}: try --rules {having}"
        kinds = [kind for kind in KINDS if name in edition.allowed(kind, role)]
        hint = f"choose {listed(edition.allowed(self.kind, role))}"
        if kinds:
            hint = f"try --kind {listed(kinds)}, or {hint}"
        verb = "attack" if role == "attacker" else "defend"
        return f"no {name} can {verb} in {self.kind} battles: {hint}"

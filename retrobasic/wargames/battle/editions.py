"""The editions' units and rule switches, read from `editions.toml`, which explains them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

Role = Literal["attacker", "defender"]
ROLES: tuple[Role, Role] = ("attacker", "defender")
KINDS = ("land", "naval", "amphibious")


@dataclass(frozen=True)
class Unit:
    name: str
    domain: Literal["land", "sea", "air"]
    cost: int
    attack: int
    defence: int
    two_hits: bool = False
    lost_last: bool = False
    aa_shots: int = 0

    @property
    def defenceless(self) -> bool:
        return not self.attack and not self.defence


@dataclass(frozen=True)
class Edition:
    title: str
    units: Mapping[str, Unit]
    first_strike: Sequence[Role]
    bombarding: Sequence[str]
    heavy_bombers: Mapping[str, int] | None = None
    sunk_submarines_fire: bool = False
    air_needs_destroyer: bool = False
    aa_picks_its_victim: bool = False
    bombardment_strikes: bool = False
    one_ship_a_unit: bool = False

    def names(self, domain: str) -> frozenset[str]:
        return frozenset(name for name, unit in self.units.items() if unit.domain == domain)

    def cost_of(self, force: Mapping[str, int]) -> int:
        return sum(self.units[name].cost * count for name, count in force.items())

    def allowed(self, kind: str, role: Role) -> list[str]:
        """The units that one side may bring to this kind of battle."""
        return [name for name, unit in self.units.items() if self._allows(unit, kind, role)]

    def _allows(self, unit: Unit, kind: str, role: Role) -> bool:
        if kind == "naval":
            return unit.domain != "land" and (role == "attacker" or unit.name != "bomber")
        if unit.domain == "sea":
            return kind == "amphibious" and role == "attacker" and unit.name in self.bombarding
        return role == "defender" or not unit.aa_shots

    def lacks(self, switch: str, kind: str) -> str | None:
        """Why a switch of `Battle` cannot be used here, or None if it can."""
        if switch in ("aa_gun", "take_at_all_costs", "no_loss_of_air") and kind == "naval":
            return "it has no place in a naval battle"
        if switch == "aa_gun" and "antiaircraft" in self.units:
            return f"under {self.title} rules, add antiaircraft units to the defender instead"
        if switch in ("heavy_bombers", "jet_power", "super_subs") and not self.heavy_bombers:
            return f"the {self.title} rules have no super weapons"
        return None


def _edition(table: dict[str, Any]) -> Edition:
    units = {name: Unit(name, **values) for name, values in table.pop("units").items()}
    return Edition(units=units, **table)


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
EDITIONS = {name: _edition(table) for name, table in _TABLES.items()}

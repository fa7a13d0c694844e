"""A side's units, and what they are called."""

from collections.abc import ItemsView, Iterator, Mapping

MOST_UNITS = 200

# The first of each is its usual abbreviation.
NICKNAMES = {
    "antiaircraft": "aa aaa aagun flak antiaircraftgun antiaircraftartillery antiair",
    "infantry": "inf infantryman infantrymen man men troop soldier",
    "artillery": "art arty rtl",
    "armor": "arm armour tank tnk",
    "transport": "trn trns trp tpt ap",
    "submarine": "sub ss uboat",
    "destroyer": "dd dst",
    "fighter": "ftr fgt jet jetfighter",
    "cruiser": "ca crs",
    "bomber": "bmb bmr bmbr strategicbomber",
    "carrier": "cv ac aircraftcarrier",
    "battleship": "bb bs bship",
}
_SAME_IN_PLURAL = ("antiaircraft", "infantry", "artillery", "armor")


class Force(Mapping[str, int]):
    """How many there are of each unit. It cannot be changed, and holds no zeros."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = {name: count for name, count in counts.items() if count}
        self._hash = hash(frozenset(self._counts.items()))

    def __getitem__(self, name: str) -> int:
        return self._counts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __contains__(self, name: object) -> bool:
        return name in self._counts

    def items(self) -> ItemsView[str, int]:
        return self._counts.items()

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Force({self._counts})"

    def __str__(self) -> str:
        return ", ".join(counted(name, count) for name, count in self.items()) or "nothing"

    @property
    def size(self) -> int:
        return sum(self._counts.values())


def briefly(force: Force) -> str:
    return " ".join(f"{count} {NICKNAMES[name].split()[0]}" for name, count in force.items())


def counted(name: str, count: int) -> str:
    return f"{count} {name}{'' if count == 1 or name in _SAME_IN_PLURAL else 's'}"

"""Forces, and reading them as players type them."""

import re
from collections import Counter
from collections.abc import ItemsView, Iterator, Mapping, Sequence
from itertools import groupby

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.words import (
    NUMBER_WORDS,
    check_whole,
    folded,
    quoted,
    singulars,
    suggestion,
)

MOST_UNITS = 200

# The first of each is its usual abbreviation.
_NICKNAMES = {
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
_SHORTEST_PREFIX = 3
_SPELLINGS = {
    spelling: name for name, nicknames in _NICKNAMES.items() for spelling in nicknames.split()
} | {name[:end]: name for name in _NICKNAMES for end in range(_SHORTEST_PREFIX, len(name) + 1)}
_SUPER_WEAPONS = {"heavybomber": "--heavy-bombers", "supersub": "--super-subs"}
_SAME_IN_PLURAL = ("antiaircraft", "infantry", "artillery", "armor")

_SEPARATOR = re.compile(r"[,;+&/|\n]|\band\b|\bplus\b|\bwith\b")
_BULLET = re.compile(r"^\s*[-*•]\s+", re.MULTILINE)
_TIMES = re.compile(r"(?<=\d)\s*[x*]|(?:\bx|[*:=])(?=\s*-?\d)")
_TOKEN = re.compile(r"-?(?:\d+(?:\.\d+)?|(?<!\w)\.\d+)|[^\d\s.()]+")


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
    return " ".join(f"{count} {_NICKNAMES[name].split()[0]}" for name, count in force.items())


def counted(name: str, count: int) -> str:
    return f"{count} {name}{'' if count == 1 or name in _SAME_IN_PLURAL else 's'}"


def _spelled(letters: str) -> str | None:
    return next((_SPELLINGS[word] for word in singulars(letters) if word in _SPELLINGS), None)


def unit_named(text: str, likely: Sequence[str]) -> str:
    """The unit's proper name. If there is none, the error suggests one of `likely`."""
    letters = re.sub(r"[\s.'’-]", "", folded(text, "a unit's name"))
    if name := _spelled(letters):
        return name
    for weapon, option in _SUPER_WEAPONS.items():
        if letters.startswith(weapon):
            raise RetrobasicError(
                f"{quoted(text)} is not a unit: name the plain one, and add {option}"
            )
    if len({_spelled(word) for word in text.split()} - {None}) > 1:
        raise _unpaired(text)
    spellings = {
        spelling: name for name in likely for spelling in [name, *_NICKNAMES[name].split()]
    }
    raise RetrobasicError(f"there is no unit {quoted(text)}: {suggestion(letters, spellings)}")


def read_force(force: str | Mapping[str, int], likely: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in _items(force) if isinstance(force, str) else force.items():
        name = unit_named(text, likely)
        check_whole(count, f"the count of {name}", 0, MOST_UNITS)
        counts[name] += count
    return +counts


def read_order(order: str | Sequence[str], likely: Sequence[str]) -> list[str]:
    """An order of loss: names with commas, arrows or just spaces between them."""
    if isinstance(order, str):
        text = folded(order, "an order of loss")
        text = re.sub(r"(aircraft|battle|anti|aa)[ -](?=carrier|ship|air|gun)", r"\1", text)
        order = [word for word in re.split(r"->|\bthen\b|[\s,;>/]", text) if word]
    names = [unit_named(text, likely) for text in order]
    for name, times in Counter(names).items():
        if times > 1:
            raise RetrobasicError(f"{name} comes more than once in an order of loss")
    return names


def _items(text: str) -> Iterator[tuple[str, int]]:
    """Counts may stand before their units or after them, but not both ways between two commas."""
    for phrase in _SEPARATOR.split(_BULLET.sub("", folded(text, "a force"))):
        parts = _counts_and_names(phrase)
        if len(parts) == 1 and isinstance(parts[0], str):
            parts = [1, *parts]
        if len(parts) % 2:
            raise _unpaired(phrase)
        for pair in zip(parts[::2], parts[1::2], strict=True):
            match pair:
                case (int(count), str(name)) | (str(name), int(count)):
                    yield name, count
                case _:
                    raise _unpaired(phrase)


def _unpaired(phrase: str) -> RetrobasicError:
    return RetrobasicError(
        f"{quoted(phrase.strip())} needs one whole count for each unit, as in '3 infantry, 2 armor'"
    )


def _counts_and_names(phrase: str) -> list[int | str]:
    parts: list[int | str] = []
    tokens = _TOKEN.findall(_TIMES.sub(" ", phrase).replace("a.a", "aa"))
    for are_counts, run in groupby(
        tokens, lambda word: word[-1].isdecimal() or word in NUMBER_WORDS
    ):
        words = list(run)
        if not are_counts:
            parts.append(" ".join(words))
        elif any("." in word for word in words):
            raise _unpaired(phrase)
        else:
            parts += [NUMBER_WORDS[word] if word.isalpha() else int(word) for word in words]
    return parts

"""Reading forces and orders of loss as players type them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.battle.forces import MOST_UNITS, NICKNAMES
from retrobasic.wargames.words import (
    NUMBER_WORDS,
    check_whole,
    folded,
    quoted,
    singulars,
    suggestion,
)

_SHORTEST_PREFIX = 3
_SPELLINGS = {
    spelling: name for name, nicknames in NICKNAMES.items() for spelling in nicknames.split()
} | {name[:end]: name for name in NICKNAMES for end in range(_SHORTEST_PREFIX, len(name) + 1)}
_SUPER_WEAPONS = {"heavybomber": "--heavy-bombers", "supersub": "--super-subs"}

_SEPARATOR = re.compile(r"[,;+&/|\n]|\band\b|\bplus\b|\bwith\b")
_BULLET = re.compile(r"^\s*[-*•]\s+", re.MULTILINE)
_TIMES = re.compile(r"(?<=\d)\s*[x*]|(?:\bx|[*:=])(?=\s*-?\d)")
_TOKEN = re.compile(r"-?(?:\d+(?:\.\d+)?|(?<!\w)\.\d+)|[^\d\s.()]+")


def _spelled(letters: str) -> str | None:
    return next((_SPELLINGS[word] for word in singulars(letters) if word in _SPELLINGS), None)


def _unit_named(text: str, likely: Sequence[str]) -> str:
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
    spellings = {spelling: name for name in likely for spelling in [name, *NICKNAMES[name].split()]}
    raise RetrobasicError(f"there is no unit {quoted(text)}: {suggestion(letters, spellings)}")


def read_force(force: str | Mapping[str, int], likely: Sequence[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text, count in _items(force) if isinstance(force, str) else force.items():
        name = _unit_named(text, likely)
        check_whole(count, f"the count of {name}", 0, MOST_UNITS)
        counts[name] += count
    return +counts


def read_order(order: str | Sequence[str], likely: Sequence[str]) -> list[str]:
    """An order of loss: names with commas, arrows or just spaces between them."""
    if isinstance(order, str):
        text = folded(order, "an order of loss")
        text = re.sub(r"(aircraft|battle|anti|aa)[ -](?=carrier|ship|air|gun)", r"\1", text)
        order = [word for word in re.split(r"->|\bthen\b|[\s,;>/]", text) if word]
    names = [_unit_named(text, likely) for text in order]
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


def _is_count(word: str) -> bool:
    return word[-1].isdecimal() or word in NUMBER_WORDS


def _counts_and_names(phrase: str) -> list[int | str]:
    parts: list[int | str] = []
    tokens = _TOKEN.findall(_TIMES.sub(" ", phrase).replace("a.a", "aa"))
    for are_counts, run in groupby(tokens, _is_count):
        words = list(run)
        if not are_counts:
            parts.append(" ".join(words))
        elif any("." in word for word in words):
            raise _unpaired(phrase)
        else:
            parts += [NUMBER_WORDS[word] if word.isalpha() else int(word) for word in words]
    return parts

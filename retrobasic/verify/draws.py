"""Comparing the random numbers that two sides drew."""

import re
from dataclasses import dataclass
from functools import lru_cache

from retrobasic.verify.trace import Answer, Trace

_RND = r"RND(?:\([^()]*\))?"
_SCALED = re.compile(rf"INT\((?:[\d.]+\+)?(?:(\d+)\*{_RND}|{_RND}\*(\d+))(?:\+\d+)?\)")


@dataclass(frozen=True)
class Parting:
    """The first point at which the sides have drawn different counts of random numbers."""

    answers: int
    """How many answers had been typed by then."""
    original_draws: int
    port_draws: int
    line: int | None
    """The BASIC line of the first draw that the port lacks; else the line that was waiting."""
    port_line: int | None
    """The script's line, likewise."""


@dataclass(frozen=True)
class WrongRange:
    """A draw that the two sides spread over different numbers of values."""

    draw: int
    line: int | None
    choices: int
    port_line: int | None
    port_choices: int


@lru_cache(1024)
def choices_in_basic(words: tuple[str, ...]) -> int | None:
    """The N of INT(RND*N), if every RND in a statement has that form and the same N."""
    scales = [before or after for before, after in _SCALED.findall("".join(words))]
    plain = len(scales) == words.count("RND") and len(set(scales)) == 1
    return int(scales[0]) if plain else None


def choices_in_python(code: str) -> int | None:
    """The N of `int(random.random() * N)`."""
    code = re.sub(r"(\w+\.)?random\(\)", " RND ", code)
    code = re.sub(r"\b(math\.floor|floor|int)\b", "INT", code)
    return choices_in_basic(tuple(code.split()))


def first_parting(original: Trace, port: Trace) -> Parting | None:
    for answers, (ours, theirs) in enumerate(zip(_stops(original), _stops(port), strict=False)):
        if ours.draws != theirs.draws:
            shared = min(ours.draws, theirs.draws)
            line = original.draws[shared].line if ours.draws > shared else ours.line
            port_line = port.draws[shared].line if theirs.draws > shared else theirs.line
            return Parting(answers, ours.draws, theirs.draws, line, port_line)
    return None


def _stops(trace: Trace) -> list[Answer]:
    return [*trace.answers, Answer(trace.transcript.size, len(trace.draws), trace.last_line)]


def wrong_ranges(original: Trace, port: Trace, parting: Parting | None) -> list[WrongRange]:
    """One for each pair of lines. Once the counts part, the draws no longer pair up."""
    paired = min(parting.original_draws, parting.port_draws) if parting else None
    found: dict[object, WrongRange] = {}
    pairs = zip(original.draws[:paired], port.draws, strict=False)
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours.choices and theirs.choices and ours.choices != theirs.choices:
            wrong = WrongRange(number, ours.line, ours.choices, theirs.line, theirs.choices)
            found.setdefault((ours.line, theirs.line), wrong)
    return list(found.values())

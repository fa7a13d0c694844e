"""Parting lines that have lost the breaks between them, as in `10 CLS 20 PRINT A`."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from retrobasic.listings.shapes import RUN_ON, is_sound, is_unfinished, reads_as_prose, tail_of

_MAY_FOLLOW_AN_OPERAND = re.compile(r"GO|LEN|'", re.IGNORECASE)
# In characters. They keep the work in proportion when a whole listing is one row.
_LONGEST_PIECE_JUDGED = 2000
_LONGEST_STATEMENT = 300
_LONGEST_ENDING = 20


class Numbered(NamedTuple):
    number: int
    text: str


def parted(lines: Sequence[Numbered]) -> list[Numbered]:
    """A sound line is left whole, unless it is the only one or most lines are run together."""
    next_numbers = [*(line.number for line in lines[1:]), math.inf]
    partings = [
        _Parting(line, list(_pieces(line, next_number)))
        for line, next_number in zip(lines, next_numbers, strict=True)
    ]
    lost_breaks = sum(len(each.pieces) - 1 for each in partings if each.parts_a_faulty_line())
    is_general = len(lines) == 1 or lost_breaks >= len(lines)
    result = []
    for parting in partings:
        result += parting.pieces if is_general or parting.is_a_cure() else [parting.whole]
    return result


class _Parting(NamedTuple):
    whole: Numbered
    pieces: list[Numbered]

    def parts_a_faulty_line(self) -> bool:
        return len(self.pieces) > 1 and not is_sound(self.whole.text)

    def is_a_cure(self) -> bool:
        return self.parts_a_faulty_line() and all(is_sound(piece.text) for piece in self.pieces)


def _pieces(line: Numbered, next_number: float) -> Iterator[Numbered]:
    number, text = line
    candidates = [
        match
        for match in RUN_ON.finditer(text)
        if number < int(match[1]) < next_number and not _is_an_operand(match)
    ]
    starts = _longest_rising(candidates)
    ends = [*(start.start() for start in starts[1:]), len(text)]
    position = 0
    for start, end in zip(starts, ends, strict=False):
        before, after = text[position : start.start()], text[start.end() : end]
        if _can_part(before, after):
            yield Numbered(number, before.removesuffix(" "))
            number, position = int(start[1]), start.end(1)
    yield Numbered(number, text[position:])


def _can_part(before: str, after: str) -> bool:
    """Whether the number between two texts is a line's. In free text it may be mere words."""
    tail = tail_of(before[:_LONGEST_PIECE_JUDGED])
    if tail == "code":
        return True
    if tail == "string":  # PRINT "LEFT OPEN 20 CLS, but not PRINT "TYPE 20 END"
        return after.count('"') % 2 == 0 and is_sound(after)
    return (after.isupper() and not reads_as_prose(after)) or is_sound(after)


def _is_an_operand(number: re.Match[str]) -> bool:
    """The 5 of `IF A > 5 GOTO 10`. The stars of `REM ** A **` are no operator, though."""
    text = number.string
    if not _MAY_FOLLOW_AN_OPERAND.match(text, number.end()):
        return False
    before = text[max(number.start() - _LONGEST_STATEMENT, 0) : number.start()]
    statement = RUN_ON.split(before)[-1]
    ending = statement[-_LONGEST_ENDING:].replace("(", "")
    return is_unfinished(ending) and tail_of(statement) == "code"


def _longest_rising(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """A number within a remark or a string is seldom in step with the line numbers.

    This is the longest increasing subsequence, by patience sorting.
    """
    pile_tops: list[int] = []
    piles = []
    for match in matches:
        number = int(match[1])
        pile = bisect_left(pile_tops, number)
        pile_tops[pile : pile + 1] = [number]
        piles.append(pile)
    chain, wanted = [], len(pile_tops) - 1
    for match, pile in zip(reversed(matches), reversed(piles), strict=True):
        if pile == wanted:
            chain.append(match)
            wanted -= 1
    return chain[::-1]

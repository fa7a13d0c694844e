"""Parting lines that have lost the breaks between them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from retrobasic.listings.shapes import STATEMENT, is_sound, is_unfinished, reads_as_prose, tail_of

RUN_ON = re.compile(rf"(?:^|(?<=[\s\"]))([0-9]{{1,5}}) +(?={STATEMENT})")
_MAY_FOLLOW_A_NUMBER = re.compile(r"GO|LEN|'", re.IGNORECASE)
_LONGEST_LOOK = 2000  # characters of one line that are worth judging
_LONGEST_LOOK_BACK = 300
_BEYOND_ANY_LINE = 10**9

Numbered = tuple[int, str]


def parted(lines: Sequence[Numbered]) -> list[Numbered]:
    """A sound line is left whole, unless it is the only one or most lines are run together."""
    limits = [number for number, _ in lines[1:]] + [_BEYOND_ANY_LINE]
    pieces = [list(_pieces(line, limit)) for line, limit in zip(lines, limits, strict=True)]
    are_faulty = [
        len(each) > 1 and not is_sound(line[1]) for line, each in zip(lines, pieces, strict=True)
    ]
    found = sum(len(each) - 1 for each, faulty in zip(pieces, are_faulty, strict=True) if faulty)
    everywhere = len(lines) == 1 or found >= len(lines)
    result = []
    for line, each, faulty in zip(lines, pieces, are_faulty, strict=True):
        heals = faulty and all(is_sound(text) for _, text in each)
        result += each if everywhere or heals else [line]
    return result


def _pieces(line: Numbered, limit: int) -> Iterator[Numbered]:
    number, text = line
    starts = [match for match in RUN_ON.finditer(text) if number < int(match[1]) < limit]
    starts = _longest_rising([match for match in starts if _may_start(text, match)])
    position = 0
    for match, end in zip(
        starts, [*(match.start() for match in starts[1:]), len(text)], strict=False
    ):
        before, own = text[position : match.start()], text[match.end() : end]
        tail = tail_of(before[:_LONGEST_LOOK])
        # A string that was left open is followed by a whole line; a closed one is not.
        if tail == "code" or (
            (tail != "string" or own.count('"') % 2 == 0) and _is_whole(own, tail)
        ):
            yield number, before.removesuffix(" ")
            number, position = int(match[1]), match.end(1)
    yield number, text[position:]


def _is_whole(text: str, after: str) -> bool:
    return is_sound(text) or (after != "string" and not reads_as_prose(text) and text.isupper())


def _may_start(text: str, match: re.Match[str]) -> bool:
    """Not the 5 of `IF A > 5 GOTO 10`. The stars of `REM ** A **` are no operator, though."""
    before = text[max(match.start() - _LONGEST_LOOK_BACK, 0) : match.start()]
    statement = RUN_ON.split(before)[-1]
    may_follow = _MAY_FOLLOW_A_NUMBER.match(text, match.end())
    is_operand = may_follow and is_unfinished(statement[-20:].replace("(", ""))
    return not is_operand or tail_of(statement) != "code"


def _longest_rising(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """A number within a remark or a string is seldom in step with the line numbers."""
    ends: list[int] = []
    lengths = []
    for match in matches:
        place = bisect_left(ends, int(match[1]))
        ends[place : place + 1] = [int(match[1])]
        lengths.append(place + 1)
    chain, wanted = [], len(ends)
    for match, length in zip(reversed(matches), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(match)
            wanted -= 1
    return chain[::-1]

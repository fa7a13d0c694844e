"""Telling from a listing which machine it is for."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice

from retrobasic.dialects import DIALECTS
from retrobasic.listings.shapes import KEYWORDS, code_in

_CONVINCING_LEAD = 5
_MOST_LINES = 1500  # if so many suit both machines, more will not settle it
_FIRST_WORD = re.compile(r"\s*(\w*)")
_TS1000_HABITS = re.compile(r"\b(?:LET |PI\b|INT \()")
_FIRST_WORDS = {*KEYWORDS, "GO", "CONTINUE", "RANDOMISE"}


def detect_machine(lines: Collection[str], comments: Iterable[str]) -> str | None:
    """The machine for which more of the lines are good BASIC; None for a tie."""
    if any(comment.startswith("#!") and "=" in comment for comment in comments):
        return "ts1000"  # only a tape has anything to say in them
    if _is_plainly_for_the_pc(lines):
        return "gwbasic"
    votes = Counter(dict.fromkeys(DIALECTS, 0))
    for line in islice(lines, _MOST_LINES):
        votes.update(_suited(line))
        if max(votes.values()) - min(votes.values()) >= _CONVINCING_LEAD:
            break
    (winner, most), (_, fewest) = votes.most_common()
    return winner if most > fewest else None


def _is_plainly_for_the_pc(lines: Iterable[str]) -> bool:
    """Whether the vote can go only one way, which spares loading the TS1000's grammar.

    A line that suits the PC is no vote against it, and the TS1000 has no colon and needs LET.
    """
    lead = 0
    for line in islice(lines, _MOST_LINES):
        if not DIALECTS["gwbasic"].listing.looks_native(line):
            return False
        lead += ":" in code_in(line) or not _starts_as_on_the_ts1000(line)
        if lead >= _CONVINCING_LEAD:
            break
    return lead > 0


def _starts_as_on_the_ts1000(line: str) -> bool:
    """The TS1000 would take GOSUB100, but only Microsoft's early BASICs were written so."""
    return _FIRST_WORD.findall(line.upper())[0] in _FIRST_WORDS


def likelier_machine(lines: Collection[str]) -> str:
    """For a tie. The TS1000 must have LET, which the PC's programmers seldom troubled with."""
    has_habits = any(_TS1000_HABITS.search(code_in(line)) for line in lines)
    return "ts1000" if has_habits and "".join(lines).isupper() else "gwbasic"


def _suited(line: str) -> set[str]:
    suited = {name for name, dialect in DIALECTS.items() if dialect.listing.looks_native(line)}
    if not _starts_as_on_the_ts1000(line):
        suited.discard("ts1000")
    return suited or ({"gwbasic"} if ":" in code_in(line) else set())

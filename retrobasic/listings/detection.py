"""Telling from a listing which machine it is for."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from retrobasic.dialects import DIALECTS

_CONVINCING_LEAD = 5
_MOST_LINES = 3000  # more than either machine has room for, unless the lines say very little


def detect_machine(lines: Iterable[str], comments: Iterable[str]) -> str | None:
    """The machine for which more of the lines are good BASIC; None for a tie."""
    if any(comment.startswith("#!") and "=" in comment for comment in comments):
        return "ts1000"  # only a tape has anything to say in them
    votes = Counter(dict.fromkeys(DIALECTS, 0))
    for line in islice(lines, _MOST_LINES):
        votes.update(
            name for name, dialect in DIALECTS.items() if dialect.listing.looks_native(line)
        )
        if max(votes.values()) - min(votes.values()) >= _CONVINCING_LEAD:
            break
    (winner, most), (_, fewest) = votes.most_common()
    return winner if most > fewest else None

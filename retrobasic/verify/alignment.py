"""Lining up two sequences, in time that grows only with their length."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_WINDOW = 500  # difflib's time grows faster than the square of this


class Stretch(NamedTuple):
    same: bool
    left: slice
    right: slice


def aligned(left: Sequence[Hashable], right: Sequence[Hashable]) -> Iterator[Stretch]:
    """Stretches that cover both sequences in order."""
    i = j = 0
    while i < len(left) or j < len(right):
        ours, theirs = left[i : i + _WINDOW], right[j : j + _WINDOW]
        if ours == theirs:
            steps = [("equal", 0, len(ours), 0, len(ours))]
        else:
            steps = list(SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes())
        more = i + _WINDOW < len(left) or j + _WINDOW < len(right)
        if more and len(steps) > 1 and steps[-1][0] != "equal":
            steps.pop()  # the window's edge may have cut it off from its match
        for tag, i1, i2, j1, j2 in steps:
            yield Stretch(tag == "equal", slice(i + i1, i + i2), slice(j + j1, j + j2))
        i, j = i + steps[-1][2], j + steps[-1][4]

"""Comparing two texts character by character, a row at a time."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from retrobasic.verify import words
from retrobasic.verify.alignment import aligned
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.printed import Printed, Span

_PART = re.compile(r"\w+|.")
_NUMBER = re.compile(r"\d+")


def row_differences(
    original: Printed, port: Printed, ours: Span, theirs: Span
) -> Iterator[Difference]:
    """Trailing spaces do not count, since nobody can see them."""
    left, right = list(original.rows(ours)), list(port.rows(theirs))
    # Rows that differ only in their numbers belong side by side.
    shapes = (
        [_NUMBER.sub("#", original[row]) for row in left],
        [_NUMBER.sub("#", port[row]) for row in right],
    )
    for stretch in aligned(*shapes):
        nearest = left[min(stretch.left.stop, len(left) - 1)] if left else ours
        for one, other in zip_longest(left[stretch.left], right[stretch.right]):
            text, port_text = original[one] if one else "", port[other] if other else ""
            if one and other and text == port_text:
                continue
            marks, port_marks = _marks(text, port_text)
            first = (marks or port_marks or [Span(0, 0)])[0].start
            yield Difference(
                _kind(text, port_text),
                original.line_at(min(one.start + first, one.end) if one else nearest.start),
                text,
                port_text,
                marks,
                port_marks,
                port.line_at(other.start) if other else None,
            )


def _kind(text: str, port_text: str) -> Kind:
    if words.agree(text, port_text, words=True):
        return Kind.LAYOUT
    ours, theirs = words.tokens(text), words.tokens(port_text)
    if words.same_numbers(ours, theirs) or not (words.numbers(ours) and words.numbers(theirs)):
        return Kind.WORDING
    return Kind.ROUNDING if words.only_rounding(ours, theirs) else Kind.NUMBER


def _marks(text: str, port_text: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
    ours, theirs = list(_PART.finditer(text)), list(_PART.finditer(port_text))
    stretches = aligned([part[0] for part in ours], [part[0] for part in theirs])
    changed = [stretch for stretch in stretches if not stretch.same]
    return (
        _spans([ours[stretch.left] for stretch in changed]),
        _spans([theirs[stretch.right] for stretch in changed]),
    )


def _spans(runs: list[list[re.Match[str]]]) -> tuple[Span, ...]:
    return tuple(Span(run[0].start(), run[-1].end()) for run in runs if run)

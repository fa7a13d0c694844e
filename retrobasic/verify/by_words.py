"""Comparing two texts by their words and numbers, and telling rewording from a bug."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest

from retrobasic.verify import words
from retrobasic.verify.alignment import aligned
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.printed import Printed, Span
from retrobasic.verify.words import Token

_SHORTEST_PHRASE = 4  # letters; shorter literals turn up in any text by chance
_NO_ROW = Span(0, 0)


@dataclass
class _Change:
    """Tokens that differ, from at most one row on each side."""

    kind: Kind
    ours: list[Token]
    theirs: list[Token]
    row: Span
    port_row: Span
    offset: int
    """Where in the original it belongs."""


class WordComparison:
    """`phrases` are the letters of each string in the listing."""

    def __init__(
        self, original: Printed, port: Printed, phrases: Collection[str], *, numbers_only: bool
    ) -> None:
        self._original, self._port = original, port
        self._phrases = phrases
        self._numbers_only = numbers_only

    def agree(self, ours: Span, theirs: Span) -> bool:
        return words.agree(self._original[ours], self._port[theirs], words=not self._numbers_only)

    def differences(self, ours: Span, theirs: Span) -> Iterator[Difference]:
        if self.agree(ours, theirs):
            return
        merged: dict[tuple[Kind, Span, Span], _Change] = {}
        for change in self._changes(ours, theirs):
            first = merged.setdefault((change.kind, change.row, change.port_row), change)
            if first is not change:
                first.ours += change.ours
                first.theirs += change.theirs
        yield from map(self._difference, merged.values())

    def _changes(self, ours: Span, theirs: Span) -> Iterator[_Change]:
        left = words.tokens(self._original[ours], ours.start)
        right = words.tokens(self._port[theirs], theirs.start)
        numbers_agree = words.agree(self._original[ours], self._port[theirs], words=False)
        said = words.letters(self._original[ours])
        for mine, yours in _mismatches(left, right):
            if self.agree(_cover(left[mine]), _cover(right[yours])):
                continue
            rows: Iterator[tuple[list[Token], list[Token]]] = zip_longest(
                _by_row(self._original, left[mine]), _by_row(self._port, right[yours]), fillvalue=[]
            )
            for one, other in rows:
                if self.agree(_cover(one), _cover(other)):
                    continue
                row = _row(self._original, one, left, mine, _ends(self._port, other, right, yours))
                port_row = _row(
                    self._port, other, right, yours, _ends(self._original, one, left, mine)
                )
                kind = None if numbers_agree else self._number_kind(one, other)
                kind = kind or self._word_kind(port_row if other else _NO_ROW, said)
                before = left[max(mine.stop - 1, 0)].span.start if left else ours.start
                offset = one[0].span.start if one else row.start if row != _NO_ROW else before
                yield _Change(kind, list(one), list(other), row, port_row, offset)

    def _number_kind(self, ours: Sequence[Token], theirs: Sequence[Token]) -> Kind | None:
        """A number on one side alone is mere wording, unless the original worked it out."""
        if words.same_numbers(ours, theirs):
            return None
        if words.only_rounding(ours, theirs):
            return Kind.ROUNDING
        computed = any(
            self._original.piece_at(token.span.start).strip() == token.text
            for token in words.numbers(ours)
        )
        on_both_sides = words.numbers(ours) and words.numbers(theirs)
        return Kind.NUMBER if on_both_sides or computed or self._numbers_only else None

    def _word_kind(self, port_row: Span, said: str) -> Kind:
        """It is a branch if most of the port's row is a phrase that the original did not say."""
        row = words.letters(self._port[port_row])
        for phrase in self._phrases:
            telling = len(phrase) >= max(_SHORTEST_PHRASE, 2 * len(row) / 3)
            if telling and phrase in row and phrase not in said:
                return Kind.BRANCH
        return Kind.WORDING

    def _difference(self, change: _Change) -> Difference:
        numbers = words.numbers(change.ours) if change.kind is Kind.NUMBER else []
        return Difference(
            change.kind,
            self._original.line_at(numbers[0].span.start if numbers else change.offset),
            self._original[change.row].rstrip(),
            self._port[change.port_row].rstrip(),
            _marks(change.ours, change.row),
            _marks(change.theirs, change.port_row),
            None if change.port_row == _NO_ROW else self._port.line_at(_start(change)),
        )


def with_crossings(differences: Sequence[Difference]) -> list[Difference]:
    """A port that rewords A as a and B as b has taken another branch where it has b for A."""
    firsts: dict[tuple[str, str], int] = {}
    for each in differences:
        if each.kind is Kind.WORDING and each.original_marks and each.port_marks:
            firsts.setdefault(_phrasing(each), each.answers)
    # Rows that were rewrapped also pair up in several ways, but all at the same time.
    by_original: defaultdict[str, set[int]] = defaultdict(set)
    by_port: defaultdict[str, set[int]] = defaultdict(set)
    for (ours, theirs), answers in firsts.items():
        by_original[ours].add(answers)
        by_port[theirs].add(answers)

    def crossed(phrasing: tuple[str, str]) -> bool:
        ours, theirs = phrasing
        return phrasing in firsts and len(by_original[ours]) > 1 and len(by_port[theirs]) > 1

    return [
        replace(each, kind=Kind.BRANCH)
        if each.kind is Kind.WORDING and crossed(_phrasing(each))
        else each
        for each in differences
    ]


def _phrasing(difference: Difference) -> tuple[str, str]:
    return words.letters(difference.original), words.letters(difference.port)


def _start(change: _Change) -> int:
    return change.theirs[0].span.start if change.theirs else change.port_row.start


def _mismatches(left: list[Token], right: list[Token]) -> Iterator[tuple[slice, slice]]:
    """With as many numbers on each side, they pair up whatever their values."""
    by_value = len(words.numbers(left)) != len(words.numbers(right))

    def key(token: Token) -> str:
        return token.text if token.value is None else f"{token.value:.5g}" if by_value else "#"

    for same, mine, yours in aligned(list(map(key, left)), list(map(key, right))):
        if not same:
            yield mine, yours
            continue
        for i, j in enumerate(range(yours.start, yours.stop), mine.start):
            if left[i].value is not None and not words.same_number(left[i], right[j]):
                yield slice(i, i + 1), slice(j, j + 1)


def _by_row(text: Printed, found: list[Token]) -> list[list[Token]]:
    return [list(run) for _, run in groupby(found, key=lambda token: text.row_at(token.span.start))]


def _ends(text: Printed, changed: list[Token], found: list[Token], at: slice) -> tuple[bool, bool]:
    """Whether the changed tokens share a row with the match before them, and the match after."""
    if not changed:
        return False, False
    row = text.row_at(changed[0].span.start)
    return (
        at.start > 0 and found[at.start - 1].span.start >= row.start,
        at.stop < len(found) and found[at.stop].span.end <= row.end,
    )


def _row(
    text: Printed, changed: list[Token], found: list[Token], at: slice, ends: tuple[bool, bool]
) -> Span:
    """The row to show. A side with nothing changed shows the row that the other side added to."""
    follows, precedes = ends
    if changed:
        return text.row_at(changed[0].span.start)
    if follows and at.start > 0:
        return text.row_at(found[at.start - 1].span.start)
    if precedes and at.stop < len(found):
        return text.row_at(found[at.stop].span.start)
    return _NO_ROW


def _cover(found: Sequence[Token]) -> Span:
    return Span(found[0].span.start, found[-1].span.end) if found else _NO_ROW


def _marks(found: Sequence[Token], row: Span) -> tuple[Span, ...]:
    return tuple(Span(token.span.start - row.start, token.span.end - row.start) for token in found)

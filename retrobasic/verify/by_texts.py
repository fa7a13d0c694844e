"""Comparing two runs' transcripts, or their printouts, as strictly as the pair asks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from retrobasic.listings.reading import Listing
from retrobasic.verify import words
from retrobasic.verify.by_rows import row_differences
from retrobasic.verify.by_words import WordComparison
from retrobasic.verify.crossings import with_crossings
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.pairing import Pair
from retrobasic.verify.printed import Printed, Span
from retrobasic.verify.source import statements_of
from retrobasic.verify.trace import Trace


def transcript_differences(
    pair: Pair, ours: Trace, theirs: Trace, *, in_step: bool
) -> list[Difference]:
    """The sides are in step if they were given the same keys."""
    cuts = (ours.answer_offsets(), theirs.answer_offsets()) if in_step else ([], [])
    return with_crossings(list(_in_text(pair, ours.transcript, theirs.transcript, *cuts)))


def printout_differences(pair: Pair, ours: Trace, theirs: Trace) -> Iterator[Difference]:
    for difference in _in_text(pair, ours.printout, theirs.printout, [], []):
        yield replace(difference, place="printout", answers=len(ours.answers))
    if pair.by_screens and ours.paper != theirs.paper:
        yield from _unseen_on_paper(ours, theirs)


def _unseen_on_paper(ours: Trace, theirs: Trace) -> Iterator[Difference]:
    """An exact match is of bytes, so trailing spaces and line ends count."""
    offset = 0
    for mine, yours in zip(ours.paper.split(b"\n"), theirs.paper.split(b"\n"), strict=False):
        if mine != yours and mine.rstrip() == yours.rstrip():
            texts = repr(bytes(mine))[1:], repr(bytes(yours))[1:]
            yield Difference(Kind.LAYOUT, ours.printout.line_at(offset), *texts, place="printout")
        offset += len(mine.replace(b"\r", b"")) + 1


def _in_text(
    pair: Pair, ours: Printed, theirs: Printed, cuts: list[int], port_cuts: list[int]
) -> Iterator[Difference]:
    """Both sides take the same answers, so the text between two answers is compared by itself."""
    between: Callable[[Span, Span], Iterator[Difference]]
    if pair.match == "exact":
        between = partial(row_differences, ours, theirs)
        # Cutting at the end of the answer's row keeps the rows whole.
        cuts = [min(ours.row_at(cut).end + 1, ours.size) for cut in cuts]
        port_cuts = [min(theirs.row_at(cut).end + 1, theirs.size) for cut in port_cuts]
    else:
        phrases, numbers_only = _phrases(pair.listing), pair.match == "numbers"
        comparison = WordComparison(ours, theirs, phrases, numbers_only=numbers_only)
        if comparison.agree(Span(0, ours.size), Span(0, theirs.size)):
            return
        between = comparison.differences
    shared = min(len(cuts), len(port_cuts))
    left = pairwise([0, *cuts[:shared], ours.size])
    right = pairwise([0, *port_cuts[:shared], theirs.size])
    for answers, (mine, yours) in enumerate(zip(left, right, strict=True)):
        for difference in between(Span(*mine), Span(*yours)):
            yield replace(difference, answers=answers)


@lru_cache(8)
def _phrases(listing: Listing) -> frozenset[str]:
    strings = (text for statement in statements_of(listing) for text in statement.strings)
    return frozenset(map(words.letters, strings))

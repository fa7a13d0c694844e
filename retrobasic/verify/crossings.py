"""Finding a wrong branch in a port that has reworded both of its arms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from retrobasic.verify import words
from retrobasic.verify.differences import Difference, Kind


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

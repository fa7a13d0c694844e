"""The test of a generator, in words."""

import math
from collections.abc import Iterator

from retrobasic.session import SEEDS
from retrobasic.verify import RngReport

_SUSPICIOUS = 0.001
"""A result is remarked on if fair dice would give one so extreme less often than this."""
_DOUBTFUL = 0.01
_NOTICEABLE = 0.001  # a smaller correlation would take millions of rolls to show


def in_plain_words(report: RngReport) -> Iterator[str]:
    """What the figures mean for a player."""
    yield f"Period: {report.period:,}"
    yield "  After that many numbers the very same ones come round again."
    if report.count > report.period:
        yield "  WEAK: this sample is longer than that, so it repeats itself."
    yield ""
    yield f"Chi-square by die, over {report.count:,} rolls"
    for test in report.dice:
        figures = f"chi-square {test.chi_square:8.2f}  p = {test.p_value:.3f}"
        yield f"  {f'd{test.sides}':<6} {figures}  {_evenness(test.p_value)}"
    yield "  p is how often a fair die would be at least as uneven."
    yield ""
    yield f"Serial correlation: {report.serial_correlation:+.4f}  p = {report.serial_p_value:.3f}"
    if report.serial_p_value < _SUSPICIOUS:
        yield "  WEAK: whether a number is high or low tells a little about the next."
    elif report.serial_p_value < _DOUBTFUL:
        yield "  Doubtful: chance seldom links one roll to the next this much. Try more rolls."
    else:
        yield "  In this sample, any link between one roll and the next could be mere chance."
    yield ""
    yield "Where this generator is weak, whatever the sample"
    yield from (f"  {weakness}" for weakness in _weaknesses(report))


def _evenness(p_value: float) -> str:
    if p_value < _SUSPICIOUS:
        return "WEAK: some faces come up too often"
    if p_value > 1 - _SUSPICIOUS:
        return "WEAK: too even, like cards dealt from a pack"
    return "the faces come up as a fair die's would"


def _weaknesses(report: RngReport) -> Iterator[str]:
    test = next((test for test in report.dice if test.sides == 6), report.dice[0])
    telling = math.ceil(math.log(len(SEEDS), test.sides)) + 2
    yield (
        f"There are only {len(SEEDS):,} seeds. About {telling} rolls of a d{test.sides} tell which"
        " one it was, and so every roll to come."
    )
    yield (
        f"Some runs of {test.longest_free_run + 1} rolls of a d{test.sides} can never happen:"
        " there are more of them than the generator has states."
    )
    if report.cycle_correlation > _NOTICEABLE:
        yield (
            f"Over the whole cycle the serial correlation is {report.cycle_correlation:+.4f}:"
            " a high roll makes another a little likelier."
        )
    if report.impossible_pairs:
        yield f"Of the 10,000 pairs of d100 rolls, {report.impossible_pairs:,} never come in a row."
    if report.lowest_bit_alternates:
        yield "The state is odd and even by turns. Dice use its top bits, but MOD would show it."

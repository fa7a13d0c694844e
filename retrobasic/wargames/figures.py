"""Chances as people read them, in the terminal and the window alike."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil

Chance = float | Fraction

_TOO_SMALL_TO_SEE = 0.002


def percent(chance: Chance) -> str:
    """Only what cannot happen reads 0%, and only what must happen reads 100%."""
    if chance == 0:
        return "0%"
    if chance == 1:
        return "100%"
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text)


def visible_span(chances: Mapping[int, Chance]) -> range:
    """The values that are worth a place in a chart: all but the thin tails."""
    least = _TOO_SMALL_TO_SEE * max(chances.values())
    seen = [value for value, chance in chances.items() if chance >= least]
    return range(min(seen), max(seen) + 1)


def bins(chances: Mapping[int, Chance], most: int) -> list[tuple[str, Chance]]:
    """Labelled bars for a distribution, with neighbours joined if there would be too many."""
    span = visible_span(chances)
    values = sorted(value for value in chances if value in span)
    width = 1 if len(values) <= most else ceil(len(span) / most)
    sums: dict[int, Chance] = {}
    for value in values:
        low = value - (value - span.start) % width
        sums[low] = sums.get(low, 0) + chances[value]
    highs = {low: min(low + width - 1, span[-1]) for low in sums}
    return [
        (str(low) if low == high else f"{low} to {high}", sums[low]) for low, high in highs.items()
    ]

"""Multiplying polynomials in an array that has a cell for every power.

Counts outgrow 64 bits, so each is a column of 48-bit digits, carried only when one might overflow.
"""

from collections.abc import Mapping, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from retrobasic.wargames.udice.polynomials import BITS_A_DIGIT

_WORD = 2**64


def ways_on_grid(
    factors: Sequence[Mapping[int, int]], places: Sequence[tuple[int, int, int]]
) -> dict[tuple[int, ...], int]:
    """The product's terms. A place is the weight, base and lowest total of one relationship."""
    powers, counts = _product(factors)
    columns = [(powers // weight % base + low).tolist() for weight, base, low in places]
    return dict(zip(zip(*columns, strict=True), counts, strict=True))


def _product(factors: Sequence[Mapping[int, int]]) -> tuple[NDArray[np.intp], list[int]]:
    """Each factor's coefficients must add up to less than 2**15."""
    growths = [sum(factor.values()) for factor in factors]
    most_rows = prod(growths).bit_length() // BITS_A_DIGIT + 1
    # Two arrays take turns, because a fresh one for each factor doubles the time.
    digits, spare = np.zeros((2, most_rows, sum(map(max, factors)) + 1), np.uint64)
    digits[0, 0] = 1
    rows = width = largest_digit = 1
    for factor, growth in zip(factors, growths, strict=True):
        if largest_digit * growth >= _WORD:
            rows = min(rows + 1, most_rows)
            carries = digits[: rows - 1, :width] >> BITS_A_DIGIT
            digits[: rows - 1, :width] &= (1 << BITS_A_DIGIT) - 1
            digits[1:rows, :width] += carries
            largest_digit = 2 << BITS_A_DIGIT
        before = digits[:rows, :width]
        spare[:rows, :width] = 0
        for shift, times in factor.items():
            spare[:rows, shift : shift + width] += before if times == 1 else before * times
        digits, spare = spare, digits
        width += max(factor)
        largest_digit *= growth

    powers = np.flatnonzero(digits[:rows].any(axis=0))
    highest, *lower = digits[:rows, powers][::-1]
    counts = highest.astype(object)
    for row in lower:
        counts = (counts << BITS_A_DIGIT) + row.astype(object)
    return powers, counts.tolist()

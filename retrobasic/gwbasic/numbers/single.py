"""Single precision, computed in the host's floats. The tests hold it to `stepwise`."""

from math import copysign, frexp, ldexp, trunc

from retrobasic.gwbasic.errors import Code, Faults
from retrobasic.gwbasic.numbers import stepwise
from retrobasic.gwbasic.numbers.stepwise import SINGLE_BITS

SMALLEST = 2.0**-128
LARGEST = 2.0**127 - 2.0**103

SPLITTER = 2.0 ** (53 - SINGLE_BITS) + 1
_PRODUCT_BITS = 27
SAFE_GAIN = 1 + 0.375 * 2.0**-SINGLE_BITS
"""The machine drops all but 27 bits of a product or a sum of like signs before it rounds. That
can matter only if rounding to nearest would raise the magnitude by this factor or more."""
_FAR_APART = 2.0**SINGLE_BITS
_ROOMY_BITS = 60


def nearest(number: float) -> float:
    """Round to 24 bits, ties to even. This is Veltkamp's split, thrice as fast as `struct`.

    Hot paths write its two lines out, since a call costs more than they do.
    """
    spread = number * SPLITTER
    return spread - (spread - number)


def nearest_away(number: float) -> float:
    """Round to 24 bits with ties away from zero, as narrowing a double does."""
    fraction, exponent = frexp(number)
    return ldexp(trunc(fraction * _FAR_APART + copysign(0.5, fraction)), exponent - SINGLE_BITS)


def in_range(number: float, faults: Faults) -> float:
    magnitude = abs(number)
    if magnitude > LARGEST:
        faults.fault(Code.OVERFLOW)
        return copysign(LARGEST, number)
    return number if magnitude >= SMALLEST else 0.0


def add(a: float, b: float, faults: Faults) -> float:
    exact = a + b
    spread = exact * SPLITTER
    total = spread - (spread - exact)
    if total != exact:
        gain = total / exact
        if a * b > 0:
            is_right = gain < SAFE_GAIN
        else:
            is_right = gain < 1 and -_FAR_APART < a / b < -1 / _FAR_APART
        if not is_right:
            total = _awkward_sum(a, b, exact, total)
    return total if SMALLEST <= abs(total) <= LARGEST else in_range(total, faults)


def _awkward_sum(a: float, b: float, exact: float, rounded: float) -> float:
    exponent_a, exponent_b = frexp(a)[1], frexp(b)[1]
    if abs(exponent_a - exponent_b) > SINGLE_BITS:
        return a if exponent_a > exponent_b else b
    if (a < 0) == (b < 0):
        carried = frexp(exact)[1] > max(exponent_a, exponent_b)
        return _cut_and_rounded(exact) if carried else rounded
    if abs(exponent_a - exponent_b) <= 2:  # then the guard byte loses nothing
        return rounded
    fraction, exponent = frexp(rounded)
    if not (rounded / exact > 1 and fraction * _FAR_APART % 2):
        return rounded
    # Any scale will do that leaves room for the smaller operand's guard byte.
    unit = ldexp(1.0, exponent - _ROOMY_BITS)
    return stepwise.add(trunc(a / unit), trunc(b / unit), SINGLE_BITS) * unit


def _cut_and_rounded(number: float) -> float:
    """The machine drops all but 27 bits before it rounds."""
    fraction, exponent = frexp(number)
    cut = ldexp(trunc(fraction * 2.0**_PRODUCT_BITS), exponent - _PRODUCT_BITS)
    spread = cut * SPLITTER
    return spread - (spread - cut)


def subtract(a: float, b: float, faults: Faults) -> float:
    return add(a, -b, faults)


def multiply(a: float, b: float, faults: Faults) -> float:
    exact = a * b
    spread = exact * SPLITTER
    product = spread - (spread - exact)
    if product != exact and product / exact >= SAFE_GAIN:
        product = _cut_and_rounded(exact)
    return product if SMALLEST <= abs(product) <= LARGEST else in_range(product, faults)


def divide(a: float, b: float, faults: Faults) -> float:
    if b == 0:
        return divided_by_zero(a, faults)
    return in_range(nearest(a / b), faults)


def divided_by_zero(dividend: float, faults: Faults) -> float:
    faults.fault(Code.DIVISION_BY_ZERO)
    return -LARGEST if dividend < 0 else LARGEST

"""Single precision, computed in the host's floats. The tests hold it to `stepwise`."""

from math import copysign, frexp, ldexp, trunc

from retrobasic.gwbasic.errors import Code, Faults
from retrobasic.gwbasic.numbers import stepwise
from retrobasic.gwbasic.numbers.stepwise import SINGLE_BITS

SMALLEST = 2.0**-128
LARGEST = 2.0**127 - 2.0**103

_SPLITTER = 2.0 ** (53 - SINGLE_BITS) + 1
_PRODUCT_BITS = 27


def nearest(number: float) -> float:
    """Round to 24 bits, ties to even. This is Veltkamp's split, thrice as fast as `struct`."""
    spread = number * _SPLITTER
    return spread - (spread - number)


def in_range(number: float, faults: Faults) -> float:
    magnitude = abs(number)
    if magnitude > LARGEST:
        faults.fault(Code.OVERFLOW)
        return copysign(LARGEST, number)
    return number if magnitude >= SMALLEST else 0.0


def add(a: float, b: float, faults: Faults) -> float:
    exact = a + b
    total = nearest(exact)
    if total != exact:
        total = _awkward_sum(a, b, exact, total)
    return in_range(total, faults)


def _awkward_sum(a: float, b: float, exact: float, rounded: float) -> float:
    exponent_a, exponent_b = frexp(a)[1], frexp(b)[1]
    if abs(exponent_a - exponent_b) > SINGLE_BITS:
        return a if exponent_a > exponent_b else b
    if (a < 0) == (b < 0):
        carried = frexp(exact)[1] > max(exponent_a, exponent_b)
        return _cut_and_rounded(exact) if carried else rounded
    if abs(rounded) > abs(exact) and ldexp(frexp(rounded)[0], SINGLE_BITS) % 2:
        units = stepwise.add(stepwise.to_units(a), stepwise.to_units(b), SINGLE_BITS)
        return stepwise.from_units(units)
    return rounded


def _cut_and_rounded(number: float) -> float:
    """The machine drops all but 27 bits before it rounds."""
    fraction, exponent = frexp(number)
    return nearest(ldexp(trunc(ldexp(fraction, _PRODUCT_BITS)), exponent - _PRODUCT_BITS))


def subtract(a: float, b: float, faults: Faults) -> float:
    return add(a, -b, faults)


def multiply(a: float, b: float, faults: Faults) -> float:
    return in_range(_cut_and_rounded(a * b), faults)


def divide(a: float, b: float, faults: Faults) -> float:
    if b == 0:
        return divided_by_zero(a, faults)
    return in_range(nearest(a / b), faults)


def divided_by_zero(dividend: float, faults: Faults) -> float:
    faults.fault(Code.DIVISION_BY_ZERO)
    return -LARGEST if dividend < 0 else LARGEST

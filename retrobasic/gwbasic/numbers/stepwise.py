"""Exact arithmetic on whole numbers of a unit far below the smallest number.

Doubles are computed this way throughout. Singles come here only for their awkward sums.
"""

from math import ldexp

UNIT_BITS = 192
"""One is 2**192 units: enough for the last bit of the smallest double, and a guard byte."""
SINGLE_BITS = 24
DOUBLE_BITS = 56

_GUARD_BITS = 8
_HALF = 0x80
_STICKY = 0x20
_BELOW_STICKY = 0x1F
_STICKY_BYTES = int.from_bytes(bytes([_STICKY]) * 8)


def to_units(number: float) -> int:
    return int(ldexp(number, UNIT_BITS))


def from_units(units: int) -> float:
    return ldexp(units, -UNIT_BITS)


def nearest_even(magnitude: int, bits: int) -> int:
    """Keep the top `bits` bits, with a tie going to the even mantissa."""
    spare = magnitude.bit_length() - bits
    if spare <= 0:
        return magnitude
    odd = magnitude >> spare & 1
    return (magnitude + (1 << spare - 1) - 1 + odd) >> spare << spare


def add(a: int, b: int, bits: int) -> int:
    """The machine's addition, which has one guard byte and an imperfect sticky bit."""
    if abs(a) < abs(b):
        a, b = b, a
    distance = a.bit_length() - b.bit_length()
    if b == 0 or distance > bits:
        return a
    exact = a + b
    if not exact & (1 << max(exact.bit_length() - bits, 0)) - 1:  # it fits, so nothing is rounded
        return exact
    width = bits + _GUARD_BITS
    scale = a.bit_length() - width
    larger = abs(a) >> scale
    smaller = _aligned(abs(b) >> scale - distance, distance, bits)
    total = larger + smaller if (a < 0) == (b < 0) else larger - smaller
    normalising = width - total.bit_length()
    total = total << normalising if normalising >= 0 else total >> 1
    if bits == SINGLE_BITS:
        total &= ~_BELOW_STICKY
    mantissa = total + _HALF - 1 + (total >> _GUARD_BITS & 1) >> _GUARD_BITS
    magnitude = mantissa << scale - normalising + _GUARD_BITS
    return -magnitude if a < 0 else magnitude


def _aligned(mantissa: int, distance: int, bits: int) -> int:
    """Shift right by whole bytes and then by single bits."""
    if distance >= 8:
        mantissa, lost = divmod(mantissa, 1 << (distance & ~7))
        if (lost or mantissa & _BELOW_STICKY) if bits == SINGLE_BITS else lost & _STICKY_BYTES:
            mantissa |= _STICKY
    for _ in range(distance % 8):
        mantissa >>= 1
        if mantissa & _STICKY >> 1:
            mantissa |= _STICKY
    return mantissa

"""Exact arithmetic on whole numbers of a unit far below the smallest number."""

from math import ldexp, trunc

UNIT_BITS = 192
"""One is 2**192 units: enough for the last bit of the smallest double, and a guard byte."""
UNITS_IN_ONE = 2.0**UNIT_BITS
SINGLE_BITS = 24
DOUBLE_BITS = 56
GUARD_BITS = 8

_STICKY = 0x20
_STICKY_BYTES = int.from_bytes(bytes([_STICKY]) * 8)


def to_units(number: float) -> int:
    return trunc(number * UNITS_IN_ONE)


def from_units(units: int) -> float:
    return ldexp(units, -UNIT_BITS)


def nearest_even(magnitude: int, bits: int) -> int:
    """Keep the top `bits` bits, with a tie going to the even mantissa."""
    spare = magnitude.bit_length() - bits
    if spare <= 0:
        return magnitude
    odd = magnitude >> spare & 1
    return (magnitude + (1 << spare - 1) - 1 + odd) >> spare << spare


def add(a: int, b: int) -> int:
    """The machine's addition of doubles, which has one guard byte and an imperfect sticky bit."""
    if abs(a) < abs(b):
        a, b = b, a
    distance = a.bit_length() - b.bit_length()
    if b == 0 or distance > DOUBLE_BITS:
        return a
    width = DOUBLE_BITS + GUARD_BITS
    scale = a.bit_length() - width
    larger = abs(a) >> scale
    smaller = _aligned(abs(b) >> scale - distance, distance)
    total = larger + smaller if (a < 0) == (b < 0) else larger - smaller
    if total >> width:  # the bit that a carry shifts out is lost
        total &= ~1
    magnitude = nearest_even(total, DOUBLE_BITS) << scale
    return -magnitude if a < 0 else magnitude


def _aligned(mantissa: int, distance: int) -> int:
    """Shift right by whole bytes and then by single bits."""
    mantissa, lost = divmod(mantissa, 1 << (distance & ~7))
    if lost & _STICKY_BYTES:
        mantissa |= _STICKY
    for _ in range(distance % 8):
        mantissa >>= 1
        if mantissa & _STICKY >> 1:
            mantissa |= _STICKY
    return mantissa

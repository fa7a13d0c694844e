"""Double precision, computed in integers."""

from dataclasses import dataclass

from retrobasic.gwbasic.errors import Code, Faults
from retrobasic.gwbasic.numbers import single, stepwise
from retrobasic.gwbasic.numbers.stepwise import DOUBLE_BITS, SINGLE_BITS, UNIT_BITS, nearest_even

ONE = 1 << UNIT_BITS
_SMALLEST = ONE >> 128
_LARGEST = (ONE << 127) - (ONE << 127 - DOUBLE_BITS)


@dataclass(order=True, slots=True, unsafe_hash=True)
class Double:
    """A double, as a count of `stepwise` units. It never changes, but `frozen` would slow it."""

    units: int

    def __bool__(self) -> bool:
        return self.units != 0

    def __neg__(self) -> "Double":
        return Double(-self.units)

    def __abs__(self) -> "Double":
        return Double(abs(self.units))

    def __float__(self) -> float:
        return stepwise.from_units(self.units)


ZERO = Double(0)


def widen(number: float) -> Double:
    return Double(stepwise.to_units(number))


def narrow(number: Double, faults: Faults) -> float:
    """To single precision, where halves go away from zero rather than to even."""
    magnitude = abs(number.units)
    spare = max(magnitude.bit_length() - SINGLE_BITS, 1)
    rounded = stepwise.from_units((magnitude + (1 << spare - 1)) >> spare << spare)
    return single.in_range(-rounded if number.units < 0 else rounded, faults)


def _in_range(magnitude: int, negative: bool, faults: Faults) -> Double:
    if magnitude > _LARGEST:
        faults.fault(Code.OVERFLOW)
        magnitude = _LARGEST
    elif magnitude < _SMALLEST:
        return ZERO
    return Double(-magnitude if negative else magnitude)


def add(a: Double, b: Double, faults: Faults) -> Double:
    total = stepwise.add(a.units, b.units, DOUBLE_BITS)
    return _in_range(abs(total), total < 0, faults)


def subtract(a: Double, b: Double, faults: Faults) -> Double:
    total = stepwise.add(a.units, -b.units, DOUBLE_BITS)
    return _in_range(abs(total), total < 0, faults)


def multiply(a: Double, b: Double, faults: Faults) -> Double:
    product = a.units * b.units
    return _in_range(nearest_even(abs(product), DOUBLE_BITS) >> UNIT_BITS, product < 0, faults)


def divide(a: Double, b: Double, faults: Faults) -> Double:
    if not b:
        faults.fault(Code.DIVISION_BY_ZERO)
        return Double(-_LARGEST if a.units < 0 else _LARGEST)
    quotient, remainder = divmod(abs(a.units) << UNIT_BITS, abs(b.units))
    # The lowest bit is far below the last one kept, and stops a near tie from passing for one.
    magnitude = nearest_even(quotient | bool(remainder), DOUBLE_BITS)
    return _in_range(magnitude, (a.units < 0) != (b.units < 0), faults)


def floor(number: Double) -> Double:
    return Double(number.units >> UNIT_BITS << UNIT_BITS)

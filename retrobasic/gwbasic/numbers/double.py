"""Double precision, computed in integers."""

from dataclasses import dataclass

from retrobasic.gwbasic.errors import Code, Faults
from retrobasic.gwbasic.numbers import single, stepwise
from retrobasic.gwbasic.numbers.stepwise import DOUBLE_BITS, SINGLE_BITS, UNIT_BITS

ONE = 1 << UNIT_BITS
_FRACTION = ONE - 1
_FEWEST_BITS, _MOST_BITS = UNIT_BITS - 127, UNIT_BITS + 127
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


def _rounded(units: int, faults: Faults) -> Double:
    """To the nearest double, with a tie going to the even one."""
    spare = units.bit_length() - DOUBLE_BITS
    if spare > 0:
        units = (units + (1 << spare - 1) - 1 + (units >> spare & 1)) >> spare << spare
    if _FEWEST_BITS <= units.bit_length() <= _MOST_BITS:
        return Double(units)
    return ZERO if units.bit_length() < _FEWEST_BITS else _largest(Code.OVERFLOW, units, faults)


def _largest(fault: Code, sign: int, faults: Faults) -> Double:
    faults.fault(fault)
    return Double(-_LARGEST if sign < 0 else _LARGEST)


def add(a: Double, b: Double, faults: Faults) -> Double:
    """The machine's sticky bit can sway only a sum that is close to a tie, on one side of it."""
    x, y = a.units, b.units
    exact = x + y
    spare = exact.bit_length() - DOUBLE_BITS
    if spare >= 3 and -DOUBLE_BITS <= x.bit_length() - y.bit_length() <= DOUBLE_BITS:
        eighths = abs(exact) >> spare - 3 & 7
        if eighths != 4 and (eighths not in (2, 3) or (x < 0) == (y < 0)):
            return _rounded(exact, faults)
    return _rounded(stepwise.add(x, y, DOUBLE_BITS), faults)


def subtract(a: Double, b: Double, faults: Faults) -> Double:
    return add(a, Double(-b.units), faults)


def multiply(a: Double, b: Double, faults: Faults) -> Double:
    product = a.units * b.units
    return _rounded(product >> UNIT_BITS | bool(product & _FRACTION), faults)


def divide(a: Double, b: Double, faults: Faults) -> Double:
    if not b.units:
        return _largest(Code.DIVISION_BY_ZERO, a.units, faults)
    quotient, remainder = divmod(a.units << UNIT_BITS, b.units)
    # The lowest bit is far below the last one kept, and stops a near tie from passing for one.
    return _rounded(quotient | bool(remainder), faults)


def floor(number: Double) -> Double:
    return Double(number.units >> UNIT_BITS << UNIT_BITS)

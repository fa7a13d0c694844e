"""The mathematical functions, by the same Chebyshev series and steps as the ROM."""

from math import frexp, ldexp

from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.numbers.arithmetic import (
    add,
    divide,
    greater,
    integer_part,
    less,
    multiply,
    negate,
    subtract,
)
from retrobasic.ts1000.numbers.binary import constants

_HALF_PI, _LOG2_OF_E, _LN_OF_2, _FOUR_FIFTHS, _TURNS_PER_RADIAN = constants(
    "81490FDAA2 8138AA3B29 80317217F8 804CCCCCCD 7E22F9836E"
)
PI = 2 * _HALF_PI

_EXP_SERIES = constants(
    "6336000000 6865660000 6D78654000 726032C900 7721F7AF24 7B2FB0B014 7E7EBB9458 813A7EF8CF"
)
_LN_SERIES = constants(
    "61AC000000 6409000000 66DAA50000 6930C50000 6C90AA0000 6E706F6100"
    " 71CBDA9600 74319FB400 77A0FE5CFC 7A1B43CA36 7DA79C7E5E 806E238093"
)
_SIN_SERIES = constants("64E6000000 6C1F0B0000 738F38EE00 791563BB23 7E920DCDED 81235D1BEA")
_ATN_SERIES = constants(
    "60B2000000 630E000000 65E48D0000 6839BC0000 6B98FD0000 6E00367500"
    " 70DBE8B400 7342C40000 76B50936BE 7936731B5D 7CD8DE63BE 8061A1B30C"
)


def _doubled(number: float) -> float:
    return add(number, number)


def _series(z: float, coefficients: list[float]) -> float:
    twice_z = _doubled(z)
    newest = previous = oldest = 0.0
    for coefficient in coefficients:
        term = add(subtract(multiply(newest, twice_z), previous), coefficient)
        newest, previous, oldest = term, newest, previous
    return subtract(newest, oldest)


def _odd_series(w: float, coefficients: list[float]) -> float:
    return multiply(w, _series(subtract(_doubled(multiply(w, w)), 1.0), coefficients))


def exp(x: float) -> float:
    """A power of e."""
    twos = multiply(x, _LOG2_OF_E)
    whole = integer_part(twos)
    fraction, exponent = frexp(_series(subtract(_doubled(subtract(twos, whole)), 1.0), _EXP_SERIES))
    exponent += int(whole)
    if exponent > 127:
        raise BasicError(Code.OVERFLOW)
    return ldexp(fraction, exponent) if exponent >= -127 else 0.0


def ln(x: float) -> float:
    """The natural logarithm."""
    if x <= 0:
        raise BasicError(Code.BAD_ARGUMENT)
    fraction, exponent = frexp(x)
    if not greater(fraction, _FOUR_FIFTHS):
        fraction, exponent = 2 * fraction, exponent - 1
    excess = subtract(subtract(fraction, 0.5), 0.5)
    series = _series(subtract(multiply(excess, 2.5), 0.5), _LN_SERIES)
    return add(multiply(exponent, _LN_OF_2), multiply(excess, series))


def power(base: float, exponent: float) -> float:
    if base != 0:
        return exp(multiply(exponent, ln(base)))
    if exponent < 0:
        raise BasicError(Code.OVERFLOW)
    return float(exponent == 0)


def sqr(x: float) -> float:
    """The square root."""
    return power(x, 0.5)


def _quarter_turns(angle: float) -> tuple[float, bool]:
    """An angle with the same sine, from -1 to 1 right angles, and whether it had to be folded."""
    turns = multiply(angle, _TURNS_PER_RADIAN)
    quarters = _doubled(_doubled(subtract(turns, integer_part(add(turns, 0.5)))))
    excess = subtract(abs(quarters), 1.0)
    if excess <= 0:
        return quarters, False
    folded = subtract(excess, 1.0)
    return (folded if quarters < 0 else negate(folded)), True


def sin(angle: float) -> float:
    """The sine of an angle in radians."""
    return _odd_series(_quarter_turns(angle)[0], _SIN_SERIES)


def cos(angle: float) -> float:
    """The cosine of an angle in radians."""
    quarters, folded = _quarter_turns(angle)
    complement = subtract(abs(quarters), 1.0)
    return _odd_series(complement if folded else negate(complement), _SIN_SERIES)


def tan(angle: float) -> float:
    """The tangent of an angle in radians."""
    return divide(sin(angle), cos(angle))


def atn(x: float) -> float:
    """The angle, in radians, that has this tangent."""
    if less(abs(x), 1.0):
        return _odd_series(x, _ATN_SERIES)
    reciprocal = divide(-1.0, x)
    return add(_HALF_PI if reciprocal < 0 else -_HALF_PI, _odd_series(reciprocal, _ATN_SERIES))


def asn(x: float) -> float:
    """The angle, in radians, that has this sine."""
    cosine = sqr(negate(subtract(multiply(x, x), 1.0)))
    return _doubled(atn(divide(x, add(cosine, 1.0))))


def acs(x: float) -> float:
    """The angle, in radians, that has this cosine."""
    return negate(subtract(asn(x), _HALF_PI))

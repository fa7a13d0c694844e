"""Numbers to and from decimal text, by the ROM's own inexact steps."""

from math import frexp

from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.numbers.arithmetic import add, divide, integer_part, multiply
from retrobasic.ts1000.numbers.binary import constants

(_LOG10_OF_2,) = constants("7F1A209A85")
_DIGITS = 8
_LARGEST_EXPONENT = 255


def parse_number(text: str) -> float:
    """The value of an unsigned literal, such as `12`, `.5` or `4E-4`."""
    mantissa, _, exponent = text.replace(" ", "").partition("E")
    whole, _, fraction = mantissa.partition(".")
    number = _whole_digits(whole)
    place = 1.0
    for digit in fraction:
        place = divide(place, 10.0)
        number = add(number, multiply(float(digit), place))
    power = int(_whole_digits(exponent.lstrip("+-")))
    if power > _LARGEST_EXPONENT:
        raise BasicError(Code.OVERFLOW)
    return _scaled(number, -power if exponent.startswith("-") else power)


def _whole_digits(digits: str) -> float:
    number = 0.0
    for digit in digits:
        number = add(multiply(number, 10.0), float(digit))
    return number


def _scaled(number: float, power: int) -> float:
    step = multiply if power > 0 else divide
    sevens, ones = divmod(abs(power), 7)
    for factor in [1e7] * sevens + [10.0] * ones:
        number = step(number, factor)
    return number


def format_number(number: float) -> str:
    """What PRINT and STR$ give."""
    if number == 0:
        return "0"
    digits, point = _significant_digits(abs(number))
    return ("-" if number < 0 else "") + _laid_out(digits, point)


def _significant_digits(magnitude: float) -> tuple[str, int]:
    """The digits d and power p for which the magnitude is 0.d times ten to the p."""
    estimate = int(integer_part(multiply(frexp(magnitude)[1] - 0.5, _LOG10_OF_2)))
    digits = str(int(add(_scaled(magnitude, _DIGITS - estimate), 0.5)))
    kept = str(int(digits[:_DIGITS]) + (digits[_DIGITS:] >= "5"))
    carry = len(kept) - _DIGITS
    return kept.rstrip("0"), estimate + len(digits) - _DIGITS + carry


def _laid_out(digits: str, point: int) -> str:
    if point == 0:
        return f"0.{digits}"
    if -4 <= point < 0:
        return f".{'0' * -point}{digits}"
    if 0 < point <= 13:
        return f"{digits[:point].ljust(point, '0')}.{digits[point:]}".rstrip(".")
    return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"E{point - 1:+d}"

"""The usual case of each piece of arithmetic, written out so that it needs no call.

Whatever is unusual still goes to the function in `numbers`, which the tests hold this code to.
"""

from collections.abc import Callable
from math import floor

from retrobasic.engine.emitter import MACHINE, Emitter
from retrobasic.gwbasic.numbers import integer, single
from retrobasic.gwbasic.numbers.single import LARGEST, SAFE_GAIN, SMALLEST, SPLITTER

_EXACTLY = {"+": single.add, "-": single.subtract, "*": single.multiply, "/": single.divide}
_HIGHEST_BY_ROUNDING: dict[Callable[..., int], int] = {
    integer.rounded: integer.HIGHEST,
    integer.byte: 255,
    integer.address: 0xFFFF,
}


def _is_ordinary_constant(code: str) -> bool:
    """Adding such a number exactly can neither overflow nor underflow."""
    return code[0].isdigit() and 1e-20 < float(code) < 1e20


def single_arithmetic(out: Emitter, a: str, symbol: str, b: str) -> str:
    if symbol == "/" and not _is_ordinary_constant(b):
        exact = out.temporary(f"{a} / {b} if {b} else 0.0")
    else:
        exact = out.temporary(f"{a} {symbol} {b}")
    out.line(f"spread = {exact} * {SPLITTER}")
    result = out.temporary(f"spread - (spread - {exact})")
    # Squaring is quicker than abs. Zero goes the long way, which keeps it from being negative.
    usual = f"{SMALLEST**2} <= {result} * {result} <= {LARGEST**2}"
    if symbol == "*":
        usual += f" and {result} / {exact} < {SAFE_GAIN}"
    elif symbol in "+-":
        is_safe = _is_ordinary_constant(a) or _is_ordinary_constant(b)
        usual = f"{result} == {exact}" + ("" if is_safe else f" and {usual}")
    with out.when(f"not ({usual})"):
        out.line(f"{result} = {out.invocation(_EXACTLY[symbol], a, b, MACHINE)}")
    return result


def whole(out: Emitter, code: str, rounding: Callable[..., int], *, is_integer: bool) -> str:
    """An integer or a single, as one of `integer`'s three roundings would give it."""
    highest = _HIGHEST_BY_ROUNDING[rounding]
    if code.isdigit() and int(code) <= highest:
        return code
    quickly = code if is_integer else f"{out.constant(floor)}({code} + 0.5)"
    bounds = f"0 <= {code} <= {highest}" if is_integer else f"0.0 <= {code} <= {highest}.0"
    return out.temporary(f"{quickly} if {bounds} else {out.invocation(rounding, code)}")

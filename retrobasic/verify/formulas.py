"""Sums and products with RND in them, as both BASIC and Python write them.

The two languages agree on this much arithmetic, so Python's parser reads both. Nothing is run.
"""

import ast
import math
import operator
import re
from collections.abc import Callable, Sequence

_NUMBER = re.compile(r"[0-9]{1,20}(?:\.[0-9]+)?(?:e[-+][0-9]+)?")  # no integer too long for a float
_MARKS = ("+", "-", "*", "(", ")")
_OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
_MOST_WORDS = 100  # keeps the tree shallow enough to recurse over


def parsed(words: Sequence[str]) -> ast.expr | None:
    """Any other word becomes a string, since a BASIC name such as N% is no Python name."""
    if len(words) > _MOST_WORDS:
        return None
    parts = [word if word in _MARKS or _NUMBER.fullmatch(word) else f"({word!r})" for word in words]
    try:
        return ast.parse(" ".join(parts), mode="eval").body
    except SyntaxError:
        return None


def value_of(formula: ast.expr, rnd: float, variable: Callable[[str], float]) -> float:
    """NaN if it holds more than sums and products."""
    match formula:
        case ast.Constant("RND"):
            return rnd
        case ast.Constant(str(name)):
            return variable(name)
        case ast.Constant(int(number) | float(number)):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -value_of(operand, rnd, variable)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            operands = value_of(left, rnd, variable), value_of(right, rnd, variable)
            return _OPERATIONS[type(sign)](*operands)
    return math.nan


def shift_of(formula: ast.expr | None) -> int | None:
    """The K of INT(RND*N)+K or INT(RND*N+K), where K is a whole number."""
    match formula:
        case ast.Call(ast.Constant("INT"), [rest]):
            added = 0
        case ast.BinOp(ast.Constant(int(number)), ast.Add(), rest):
            added = number
        case ast.BinOp(rest, ast.Add() | ast.Sub() as sign, ast.Constant(int(number))):
            added = number if isinstance(sign, ast.Add) else -number
        case _:
            return 0 if _is_scaled_rnd(formula) else None
    shift = shift_of(rest)
    return None if shift is None else shift + added


def _is_scaled_rnd(formula: ast.expr | None) -> bool:
    match formula:
        case ast.Constant("RND"):
            return True
        case ast.BinOp(left, ast.Mult(), right):
            return _is_scaled_rnd(left) or _is_scaled_rnd(right)
    return False

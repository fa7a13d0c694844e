"""How long the real machine takes over a statement.

The figures are milliseconds in FAST, shared out among the keywords from ROM cycle counts of
whole statements. They ignore the searches for lines and variables, which grow with a program.
"""

from collections.abc import Iterable

from retrobasic.engine.grammar import Symbol

SLOWDOWN = 6.0
"""In SLOW, making the picture takes five sixths of the processor's time."""
PRINTED_NUMBER_SECONDS = 0.110
PRINTED_CHARACTER_SECONDS = 0.0008

_LINE_MILLISECONDS = 0.4
_OPERAND_MILLISECONDS = 0.4
_MILLISECONDS = {
    word: milliseconds
    for words, milliseconds in {
        "REM": 0.0,
        "* / PLOT UNPLOT": 1.8,
        "NEXT": 4.2,
        "AT": 6.0,
        "RND": 12.5,
        "SIN COS EXP": 42.0,
        "LN ATN": 64.0,
        "TAN CLS": 89.0,
        "SQR ** STR$": 108.0,
        "ASN ACS": 180.0,
    }.items()
    for word in words.split()
}


def fast_seconds(symbols: Iterable[Symbol]) -> float:
    words = (value if isinstance(value, str) else kind for kind, value in symbols)
    costs = (_MILLISECONDS.get(word, _OPERAND_MILLISECONDS) for word in words)
    return (_LINE_MILLISECONDS + sum(costs)) / 1000

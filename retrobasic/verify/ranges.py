"""Reading from a program's text how many values a random number is spread over."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from retrobasic.listings.reading import Listing
from retrobasic.verify.source import statements_of

_RND = r"RND(?:\([^()]*\))?"
_FACTOR = r"[A-Z0-9.]+[%!#]?"
_SCALED = re.compile(
    rf"INT\((?:[\d.]+\+)?(?:({_FACTOR})\*{_RND}|{_RND}\*({_FACTOR}))(?:\+\d+)?\)",
)
_KEPT = re.compile(  # the whole statement, so that nothing else can shift the value
    rf"(?:LET)?{_FACTOR}(?:\([^()]*\))?=(?:(\d+)\+)?INT\((?:(\d+)\+)?"
    rf"(?:{_FACTOR}\*{_RND}|{_RND}\*{_FACTOR})(\+\d+)?\)([-+]\d+)?"
)
_KEPT_CALL = re.compile(r"(?:.*[^=!<>*/+-]=|.*\breturn)\s*(?:\w+\.)?rand(?:int|range)\([^()]*\)")
_DEFINITION = re.compile(rf"DEFFN({_FACTOR})\(({_FACTOR})\)=(.*RND.*)")


def choices_in_basic(
    listing: Listing, index: int, variables: Callable[[], Mapping[str, Any]]
) -> int | None:
    """The N of a statement's INT(RND*N), where N is a number or a variable."""
    factor = _factor_in_basic(listing, index)
    if factor is None or factor.isdecimal():
        return int(factor) if factor else None
    values = variables()
    found = [values[factor + mark] for mark in ("", "!", "%", "#") if factor + mark in values]
    return int(found[0]) if len(found) == 1 and found[0] >= 1 and found[0] % 1 == 0 else None


def choices_in_python(code: str) -> int | None:
    """The N of `int(random.random() * N)`, where N is a number."""
    factor = _factor(_as_basic(code))
    return int(factor) if factor and factor.isdecimal() else None


@lru_cache(1024)
def lowest_in_basic(listing: Listing, index: int) -> int | None:
    """The K of a statement such as A=INT(RND*N)+K."""
    statements = statements_of(listing)
    return _lowest("".join(statements[index].words)) if index < len(statements) else None


def lowest_in_python(code: str, start: int | None) -> int | None:
    """`start` is that of a `randint` or `randrange`, which counts if the line keeps it as it is."""
    code = code.partition("#")[0].strip()
    if start is None:
        return _lowest(_as_basic(code).upper())
    return start if _KEPT_CALL.fullmatch(code) else None


def _lowest(code: str) -> int | None:
    kept = _KEPT.fullmatch(code)
    return sum(map(int, kept.groups("0"))) if kept else None


def _as_basic(python: str) -> str:
    code = re.sub(r"(\w+\.)?random\(\)", "RND", python)
    return "".join(re.sub(r"\b(math\.floor|floor|int)\b", "INT", code).split())


def _factor(code: str) -> str | None:
    """If every RND in the code is scaled alike."""
    factors = [before or after for before, after in _SCALED.findall(code)]
    return factors[0] if len(factors) == code.count("RND") and len(set(factors)) == 1 else None


@lru_cache(1024)
def _factor_in_basic(listing: Listing, index: int) -> str | None:
    """Many games roll their dice through a DEF FN, so each call is read as its definition."""
    texts = ["".join(statement.words) for statement in statements_of(listing)]
    code = texts[index] if index < len(texts) else ""
    for definition in filter(None, map(_DEFINITION.fullmatch, texts)):
        name, parameter, body = definition.groups()
        factor = _factor(body)
        rolled = r"INT(RND*\1)" if factor == parameter else f"INT(RND*{factor or '?'})"
        code = re.sub(rf"FN{re.escape(name)}\(([^()]*)\)", rolled, code)
    return _factor(code)

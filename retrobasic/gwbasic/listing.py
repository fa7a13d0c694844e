"""What the PC makes of a listing's text."""

import re
from collections.abc import Mapping

from retrobasic.engine.ending import MachineError, NotEmulated
from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic import keywords as keywords  # importing them defines them
from retrobasic.gwbasic.lexer import Kind, scan
from retrobasic.gwbasic.parser import parse
from retrobasic.gwbasic.program import LARGEST, assemble
from retrobasic.gwbasic.statements import cut
from retrobasic.gwbasic.tokens import HIGHEST_LINE, LONGEST_LINE, tokenise

# These parse here as variables, but would be odd names for them.
_TS1000_WORDS = {"AT", "TAB", "CODE", "LN", "ASN", "ACS"}
_TS1000_ESCAPES = re.compile(r"%[A-Z]%[A-Z]|\\[:.']{2}")


def stored(lines: Mapping[int, str]) -> bytes:
    """The program that typing these lines would leave. A syntax error waits until it is run."""
    tokenised = {number: _tokenised(number, text) for number, text in lines.items()}
    try:
        return assemble(tokenised)
    except MachineError:
        raise RetrobasicError(f"the program is over GW-BASIC's {LARGEST} bytes") from None


def _tokenised(number: int, text: str) -> bytes:
    if number > HIGHEST_LINE:
        raise RetrobasicError(f"line {number}: GW-BASIC's line numbers end at {HIGHEST_LINE}")
    if len(f"{number}{text}") > LONGEST_LINE:
        raise RetrobasicError(f"line {number} is over GW-BASIC's {LONGEST_LINE} characters")
    try:
        return tokenise(text.removeprefix(" ").encode("cp437"))
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise RetrobasicError(f"line {number}: the PC has no character {character!r}") from None
    except MachineError:
        raise RetrobasicError(f"line {number} has a whole number that is too big") from None


def looks_native(text: str) -> bool:
    """Whether a line reads as GW-BASIC."""
    if _TS1000_ESCAPES.search(text):
        return False
    try:
        lexemes = list(scan(_tokenised(0, text)))
    except RetrobasicError:
        return False
    if any(kind is Kind.NAME and value in _TS1000_WORDS for kind, value, *_ in lexemes):
        return False
    faults = (parse(statement.lexemes).fault for statement in cut(0, lexemes))
    return all(fault is None or isinstance(fault, NotEmulated) for fault in faults)


def unpacked(data: bytes) -> bytes | None:
    return None

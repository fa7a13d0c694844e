"""What the PC makes of a listing's text."""

import codecs
import re
from collections.abc import Mapping
from operator import gt

from retrobasic.engine.ending import MachineError, NotEmulated
from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic import keywords as keywords  # importing them defines them
from retrobasic.gwbasic.lexer import Kind, scan
from retrobasic.gwbasic.parser import parse
from retrobasic.gwbasic.program import LARGEST, assemble, read_lines
from retrobasic.gwbasic.program_files import is_binary, read_binary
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
    """The program in a tokenised or protected file."""
    if not is_binary(data) or _is_utf_16(data):
        return None
    try:
        program = read_binary(data)
    except MachineError:
        raise RetrobasicError(f"the program is over GW-BASIC's {LARGEST} bytes") from None
    numbers = [line.number for line in read_lines(program)]
    if len(numbers) > 1 and sum(map(gt, numbers, numbers[1:])) > len(numbers) // 4:
        raise RetrobasicError("it starts as a GW-BASIC file does, but its lines are in no order")
    return program


def _is_utf_16(data: bytes) -> bool:
    """Its marks start with the same bytes, but in a listing nearly every other byte is zero."""
    return (data.startswith(codecs.BOM_UTF16_BE) and data[2:3] == b"\0") or (
        data.startswith(codecs.BOM_UTF16_LE) and data[3::2].count(0) > len(data) // 4
    )

"""What the TS1000 makes of a listing's text."""

from collections.abc import Mapping

from retrobasic.errors import RetrobasicError
from retrobasic.ts1000 import keywords as keywords  # importing them defines them
from retrobasic.ts1000.compiler import compile_line
from retrobasic.ts1000.errors import Refused
from retrobasic.ts1000.memory import PROGRAM_START, RAM_TOP
from retrobasic.ts1000.program import HIGHEST_LINE, assemble
from retrobasic.ts1000.tokens import tokenise

_LARGEST = RAM_TOP - PROGRAM_START


def stored(lines: Mapping[int, str]) -> bytes:
    """The program that typing these lines would leave. The editor refuses a faulty line."""
    tokenised = {}
    size = 0
    for number, text in lines.items():
        if number > HIGHEST_LINE:
            raise RetrobasicError(f"line {number}: the TS1000's line numbers end at {HIGHEST_LINE}")
        try:
            tokenised[number] = _accepted(text)
        except Refused as refusal:
            raise RetrobasicError(f"the TS1000 refuses line {number}: {refusal.reason}") from None
        size += len(assemble({number: tokenised[number]}))
        if size > _LARGEST:
            raise RetrobasicError(f"the program passes the TS1000's 16K at line {number}")
    return assemble(tokenised)


def _accepted(text: str) -> bytes:
    codes = tokenise(text) if len(text) <= 3 * _LARGEST else None  # three may spell one code
    if codes is None or len(codes) > _LARGEST:
        raise Refused("it is longer than the whole memory")
    compile_line(0, 0, codes)
    return codes


def looks_native(text: str) -> bool:
    """Whether a line reads as TS1000 BASIC."""
    try:
        _accepted(text)
    except Refused:
        return False
    return True

"""What the TS1000 makes of a listing's text."""

from collections.abc import Mapping

from retrobasic.errors import RetrobasicError
from retrobasic.ts1000 import keywords as keywords  # importing them defines them
from retrobasic.ts1000 import system_variables as system
from retrobasic.ts1000.compiler import compile_line
from retrobasic.ts1000.errors import Refused
from retrobasic.ts1000.memory import LARGEST_RAM
from retrobasic.ts1000.program import HIGHEST_LINE, LINE_OVERHEAD, assemble
from retrobasic.ts1000.spelling import read_characters
from retrobasic.ts1000.tape import Tape, find_image, read_tape
from retrobasic.ts1000.tokens import tokenise, with_hidden_numbers

_LARGEST = system.RAM_START + LARGEST_RAM - system.PROGRAM


def stored(lines: Mapping[int, str]) -> bytes:
    """A tape of what typing these lines would leave. The editor refuses a faulty line."""
    tokenised = {}
    size = 0
    for number, text in lines.items():
        if number > HIGHEST_LINE:
            raise RetrobasicError(f"line {number}: the TS1000's line numbers end at {HIGHEST_LINE}")
        try:
            tokenised[number] = _accepted(text)
        except Refused as refusal:
            raise RetrobasicError(f"the TS1000 refuses line {number}: {refusal.reason}") from None
        size += len(tokenised[number]) + LINE_OVERHEAD
        if size > _LARGEST:
            raise RetrobasicError(f"the program passes the TS1000's 16K at line {number}")
    return Tape.of_program(assemble(tokenised)).image()


def unpacked(data: bytes) -> bytes | None:
    image = find_image(data)
    if image is not None:
        read_tape(image)  # so that a damaged one is refused now
    return image


def _accepted(text: str) -> bytes:
    characters = read_characters(text)
    if len(characters) > _LARGEST:
        raise Refused("it is longer than the whole memory")
    codes = with_hidden_numbers(tokenise(characters))
    compile_line(0, 0, codes)
    return codes


def looks_native(text: str) -> bool:
    """Whether a line reads as TS1000 BASIC."""
    try:
        _accepted(text)
    except Refused:
        return False
    return True

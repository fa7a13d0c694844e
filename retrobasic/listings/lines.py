"""Splitting a listing's text into its numbered lines."""

import re

from retrobasic.errors import RetrobasicError

_LINE_END = re.compile(r"\r\n|\r|\n")
_NUMBERED = re.compile(r"\s*([0-9]{1,9})(.*)", re.DOTALL)
_END_OF_FILE = "\x1a"


def numbered_lines(text: str) -> dict[int, str]:
    """As if typed: a later line replaces an earlier one, and a bare number deletes it."""
    text = text.partition(_END_OF_FILE)[0]
    if "\0" in text:
        raise RetrobasicError("it is not a listing, a GW-BASIC file or a ZX81 tape")
    lines: dict[int, str] = {}
    for row, line in enumerate(_LINE_END.split(text), 1):
        if match := _NUMBERED.match(line):
            lines[int(match[1])] = match[2]
        elif line.strip():
            raise RetrobasicError(f"row {row} has no line number: {line.strip()[:40]!r}")
    lines = {number: rest for number, rest in lines.items() if rest.strip()}
    if not lines:
        raise RetrobasicError("it has no program lines")
    return lines

"""Undoing what forums, mail, code viewers and word processors do to the text of a listing.

Each kind of damage counts only if it shows in the code itself. Within a string or a remark the
same text may be just what the author meant.
"""

import html
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from html.entities import html5
from itertools import pairwise

from retrobasic.engine.lookalikes import TYPESET_OPERATORS
from retrobasic.listings.cures import as_digits
from retrobasic.listings.shapes import RUN_ON, code_in, starts_statement

_ROW = re.compile(r"[^\r\n]+")
_NUMBERED = re.compile(r"\s*\d")
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_LONGEST_OPENING = 130  # characters that it takes to tell a statement
_MOST_ESCAPINGS = 2  # a forum may escape what was escaped already
_FORUM_TAG = re.compile(r"\[/?code(?:=\w+)?\]", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^(?:> ?)+ *\d+ ", re.MULTILINE)
_UNQUOTED_LINE = re.compile(r"^ *\d+ ", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_ROW_NUMBER = re.compile(r"^ *(\d{1,5})\b[\t :|]*", re.MULTILINE)
_MARKDOWN_ESCAPE = re.compile(r"\\([*$<>=_\[\]])")
_FIRST_NUMBER = re.compile(r"^ *([1-9lI][0-9OlI]{0,4}) ", re.MULTILINE)
_CURLY_QUOTES = dict.fromkeys("“”„″", '"') | dict.fromkeys("‘’′", "'")
_ODD_SPACES = dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f", " ")
_INVISIBLES = dict.fromkeys("\u200b\u200c\u200d\u2060\xad\ufeff", "")
_DASHES = dict.fromkeys("‐‑–−", "-")


def undo_pasting(text: str, *, from_dos: bool) -> tuple[str, list[str]]:
    """The text, and the name of each thing undone. In DOS, the no-break space is a character."""
    remedies: dict[str, Callable[[str], str]] = {
        "HTML entities": _without_entities,
        "e-mail quoting": _without_quote_marks,
        "forum tags": _without_forum_tags,
        "Markdown escapes": _without_markdown_escapes,
        "no-break spaces": partial(_replaced, _ODD_SPACES | _INVISIBLES, anywhere=not from_dos),
        "curly quotes": _with_straight_quotes,
        "typeset dashes": partial(_replaced, _DASHES, anywhere=False),
        "a viewer's row numbers": _without_row_numbers,
        "misread line numbers": _with_numbers_in_digits,
    }
    undone = []
    for name, remedy in remedies.items():
        if (mended := remedy(text)) != text:
            text = mended
            undone.append(name)
    return text, undone


def markup_in(text: str, pattern: re.Pattern[str]) -> Iterator[str]:
    """The pattern's matches, except for those in the strings and remarks of numbered lines."""
    for row in filter(pattern.search, _ROW.findall(text)):
        yield from pattern.findall(code_in(row) if _NUMBERED.match(row) else row)


def _without_entities(text: str) -> str:
    for _ in range(_MOST_ESCAPINGS):
        if any(_unescaped(entity) != entity for entity in markup_in(text, _ENTITY)):
            text = _ENTITY.sub(lambda match: _unescaped(match[0]), text)
    return text


def _unescaped(entity: str) -> str:
    """A page in capitals may have had its entities made capitals too. `&HFF;` is a number."""
    if entity.startswith("&#"):
        return html.unescape(entity)
    return html5.get(entity[1:].lower() if entity.isupper() else entity[1:], entity)


def _without_quote_marks(text: str) -> str:
    is_quoted = len(_QUOTED_LINE.findall(text)) > len(_UNQUOTED_LINE.findall(text))
    return _QUOTE_MARKS.sub("", text) if is_quoted else text


def _without_forum_tags(text: str) -> str:
    return _FORUM_TAG.sub("\n", text) if any(markup_in(text, _FORUM_TAG)) else text


def _without_markdown_escapes(text: str) -> str:
    is_escaped = any(_shows_in_code(text, f"\\{mark}") for mark in "*$<>=")
    return _MARKDOWN_ESCAPE.sub(r"\1", text) if is_escaped else text


def _with_numbers_in_digits(text: str) -> str:
    """`l00 PRINT` or `1O0 PRINT`, where a line 100 would be in order."""
    if all(map(str.isdigit, _FIRST_NUMBER.findall(text))):
        return text
    starts = [
        start
        for start in _FIRST_NUMBER.finditer(text)
        if starts_statement(text[start.end() : start.end() + _LONGEST_OPENING])
    ]
    numbers = [0, *(int(as_digits(start[1])) for start in starts), math.inf]
    in_order = {
        start.start()
        for place, start in enumerate(starts, 1)
        if len(start[1]) > 1 and numbers[place - 1] < numbers[place] < numbers[place + 1]
    }
    return _FIRST_NUMBER.sub(
        lambda start: as_digits(start[0]) if start.start() in in_order else start[0], text
    )


def with_plain_operators(line: str) -> str:
    """Only in the code of a whole line: a PC's string may rightly hold a ≤."""
    if line.isascii():
        return line
    pairs = zip(line, code_in(line), strict=True)
    return "".join([TYPESET_OPERATORS.get(code, character) for character, code in pairs])


def _without_row_numbers(text: str) -> str:
    """`1  10 CLS`, `2  20 PRINT`: they count up by one, and most have a whole line after them."""
    found = list(_ROW_NUMBER.finditer(text))
    count_up = all(int(this[1]) + 1 == int(following[1]) for this, following in pairwise(found))
    if len(found) < 2 or not count_up:
        return text
    before_lines = sum(bool(RUN_ON.match(text, number.end())) for number in found)
    return _ROW_NUMBER.sub("", text) if before_lines > len(found) / 2 else text


def _with_straight_quotes(text: str) -> str:
    return _replaced(_CURLY_QUOTES, text, anywhere='"' not in text)


def _replaced(table: dict[str, str], text: str, *, anywhere: bool) -> str:
    """Unless `anywhere`, only if one of the table's characters shows in the code."""
    present = [character for character in table if character in text]
    if any(anywhere or _shows_in_code(text, character) for character in present):
        return text.translate(str.maketrans(table))
    return text


def _shows_in_code(text: str, character: str) -> bool:
    rows = (row for row in _ROW.findall(text) if character in row)
    return any(character in code_in(row) for row in rows if _NUMBERED.match(_ENTITY.sub(" ", row)))

"""Undoing what forums, mail, code viewers and word processors do to the text of a listing.

Each kind of damage counts only if it shows in the code itself. Within a string or a remark the
same text may be just what the author meant.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import partial
from html.entities import html5
from itertools import pairwise

from retrobasic.listings.shapes import RUN_ON, code_in

_ROW = re.compile(r"[^\r\n]+")
_NUMBERED = re.compile(r"\s*\d")
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_MOST_ESCAPINGS = 2  # a forum may escape what was escaped already
_FORUM_TAG = re.compile(r"\[/?code(?:=\w+)?\]", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^(?:> ?)+ *\d+ ", re.MULTILINE)
_UNQUOTED_LINE = re.compile(r"^ *\d+ ", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_ROW_NUMBER = re.compile(r"^ *(\d{1,5})\b[\t :|]*", re.MULTILINE)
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
        "no-break spaces": partial(_replaced, _ODD_SPACES | _INVISIBLES, anywhere=not from_dos),
        "curly quotes": _with_straight_quotes,
        "typeset dashes": partial(_replaced, _DASHES, anywhere=False),
        "a viewer's row numbers": _without_row_numbers,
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

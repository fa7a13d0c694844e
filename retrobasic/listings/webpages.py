"""Undoing what web pages, forums and word processors do to the characters of a listing.

Each kind of damage counts only if it shows in the code itself. Within a string or a remark the
same text may be just what the author meant.
"""

import html
import re
import warnings
from html.entities import html5

from retrobasic.errors import RetrobasicError
from retrobasic.listings.shapes import code_in

_MOST_TAGS = 30_000

_MOST_ESCAPINGS = 2  # a forum may escape what was escaped already
_ROW = re.compile(r"[^\r\n]+")
_NUMBERED = re.compile(r"\s*\d")
_BLOCKS = ("p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "hr")
_MARKUP = re.compile(
    r"<(?:!doctype|/[a-z]+>|/?(?:html|body|pre|code|br|p|div|span|td)(?:>| ?/>| \w+=))", re.I
)
# A careless page leaves `IF A<B THEN` unescaped. Only what has the whole form of a tag is one.
_ATTRIBUTE = r"""\s+[\w:.@-]+=(?:"[^"]*"|'[^']*'|[^\s>]+)"""
_STRAY_BRACKET = re.compile(rf"<(?![!/?]|[A-Za-z][\w:-]*(?:{_ATTRIBUTE}|\s+[a-z-]{{5,}}\b)*\s*/?>)")
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{1,7}|#x[0-9a-f]{1,6});", re.IGNORECASE)
_STRAY_AMPERSAND = re.compile(r"&(?=H[0-9A-F]+\b|O[0-7])", re.IGNORECASE)
_FORUM_TAG = re.compile(r"\[/?code(?:=\w+)?\]", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^(?:> ?)+ *\d+ ", re.MULTILINE)
_UNQUOTED_LINE = re.compile(r"^ *\d+ ", re.MULTILINE)
_QUOTED_ROW = re.compile(r"^(?:> ?)+", re.MULTILINE)
_CURLY_QUOTES = dict.fromkeys("“”„″", '"') | dict.fromkeys("‘’′", "'")
_ODD_SPACES = dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u202f", " ")
_INVISIBLES = dict.fromkeys("\u200b\u200c\u200d\u2060\xad\ufeff", "")
_DASHES = dict.fromkeys("‐‑–−", "-")


def is_page(text: str) -> bool:
    return any(_MARKUP.search(_outside_strings(row)) for row in _ROW.findall(text) if "<" in row)


def undo_typography(text: str, *, from_dos: bool) -> tuple[str, list[str]]:
    """The text, and the name of each thing undone. In DOS, the no-break space is a character."""
    undone = []
    for _ in range(_MOST_ESCAPINGS):
        if any(_has_entity(_outside_strings(row)) for row in _ROW.findall(text) if "&" in row):
            text = _ENTITY.sub(lambda match: _unescaped(match[0]), text)
            undone.append("HTML entities")
    if len(_QUOTED_LINE.findall(text)) > len(_UNQUOTED_LINE.findall(text)):
        text = _QUOTED_ROW.sub("", text)
        undone.append("e-mail quoting")
    if any(_FORUM_TAG.search(_outside_strings(row)) for row in _ROW.findall(text) if "[" in row):
        text = _FORUM_TAG.sub("\n", text)
    for name, table, anywhere in (
        ("no-break spaces", _ODD_SPACES | _INVISIBLES, not from_dos),
        ("curly quotes", _CURLY_QUOTES, '"' not in text),
        ("typeset dashes", _DASHES, False),
    ):
        present = [character for character in table if character in text]
        if any(anywhere or _shows_in_code(text, character) for character in present):
            text = text.translate(str.maketrans(table))
            undone.append(name)
    return text, list(dict.fromkeys(undone))


def _outside_strings(row: str) -> str:
    return code_in(row) if _NUMBERED.match(row) else row


def _unescaped(entity: str) -> str:
    """A page in capitals may have had its entities made capitals too. `&HFF;` is a number."""
    if entity.startswith("&#"):
        return html.unescape(entity)
    return html5.get(entity[1:].lower() if entity.isupper() else entity[1:], entity)


def _has_entity(code: str) -> bool:
    return any(_unescaped(entity) != entity for entity in _ENTITY.findall(code))


def _shows_in_code(text: str, character: str) -> bool:
    codes = (code_in(row) for row in _ROW.findall(text) if character in row and _is_code(row))
    return any(character in code for code in codes)


def _is_code(row: str) -> bool:
    return bool(_NUMBERED.match(_ENTITY.sub(" ", row)))


def text_of_page(page: str) -> str:
    if page.count("<") > _MOST_TAGS:
        raise RetrobasicError(f"the page is over the limit of {_MOST_TAGS:,} tags")
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString

    page = _STRAY_AMPERSAND.sub("&amp;", page)
    with warnings.catch_warnings(action="ignore"):  # it remarks on pages that look like XML
        soup = BeautifulSoup(_STRAY_BRACKET.sub("&lt;", page), "html.parser")
    for hidden in soup(["script", "style", "title"]):
        hidden.decompose()
    if soup.find("br"):  # then the source's own line ends mean nothing
        for text in soup.find_all(string=re.compile("[\r\n]")):
            if not text.find_parent(["pre", "textarea"]) and type(text) is NavigableString:
                text.replace_with(re.sub(r"[\r\n]+[ \t]*", " ", text.lstrip("\r\n")))
    for line_break in soup("br"):
        line_break.replace_with("\n")
    for block in soup(_BLOCKS):
        block.insert(0, "\n")
        block.append("\n")
    return soup.get_text()

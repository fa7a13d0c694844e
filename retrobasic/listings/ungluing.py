"""Setting keywords apart from their neighbours: `FORI=1TO9` as `FOR I=1 TO 9`."""

import re

from retrobasic.dialects import Lines, ListingRules
from retrobasic.listings.shapes import code_in

_NAME = re.compile(r"[A-Z][A-Z0-9]*", re.IGNORECASE)


def bare_keywords(rules: ListingRules) -> set[str]:
    return {word.rstrip("($") for word in rules.GLUED_WORDS}


def unglued_lines(lines: Lines, rules: ListingRules) -> dict[int, str]:
    """Those that it changes. They may be faulty still."""
    words = "|".join(map(re.escape, sorted(rules.GLUED_WORDS, key=len, reverse=True)))
    keyword = re.compile(words, re.IGNORECASE)
    names = _real_names(lines, keyword, rules)
    unglued = {number: _unglued(text, keyword, names) for number, text in lines.items()}
    return {number: text for number, text in unglued.items() if text != lines[number]}


def _real_names(lines: Lines, keyword: re.Pattern[str], rules: ListingRules) -> set[str]:
    """SCORE is a name, and not SC OR E, if some sound statement is ruined by parting it."""
    names: set[str] = set()
    for text in lines.values():
        for statement in code_in(text).upper().replace("~", "0").split(":"):
            parted = _unglued(statement, keyword, set())
            if parted != statement and rules.objection(parted) and not rules.objection(statement):
                names.update(_NAME.findall(statement))
    names -= bare_keywords(rules)
    # LETSCORE is no name if SCORE is one.
    return {name for name in names if keyword.sub("", name, count=1) not in names - {name}}


def _unglued(text: str, keyword: re.Pattern[str], names: set[str]) -> str:
    result, position = "", 0
    while position < len(text):
        name, found = _NAME.match(text, position), keyword.match(text, position)
        if text[position] == '"':
            end = text.find('"', position + 1) + 1 or len(text)
        elif text[position] == "'":
            end = len(text)
        elif name and name[0].upper() in names and not result[-1:].isalpha():
            end = name.end()
        elif found:
            result += _set_apart(found, result)
            position = found.end()
            end = _end_of_literal_text(found)
        else:
            end = position + 1
        result, position = result + text[position:end], end
    return result


def _set_apart(keyword: re.Match[str], before: str) -> str:
    """The keyword, with a space on each side where it touches a letter or a digit."""
    word, following = keyword[0], keyword.string[keyword.end() : keyword.end() + 1]
    if following.isalnum() and word[-1].isalpha() and word.upper() != "FN":
        word += " "
    return f" {word}" if before[-1:].isalnum() else word


def _end_of_literal_text(keyword: re.Match[str]) -> int:
    """What follows REM or DATA holds no keywords."""
    if keyword[0].upper() == "REM":
        return len(keyword.string)
    if keyword[0].upper() == "DATA":
        return f"{keyword.string}:".index(":", keyword.end())
    return keyword.end()

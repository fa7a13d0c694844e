"""Guesses at what a faulty line should be. `check` offers them, and `--repair` applies them."""

import re
from typing import NamedTuple

from retrobasic.dialects import Lines, ListingRules
from retrobasic.listings.shapes import LONGEST_JUDGED, code_in

_NAME = re.compile(r"[A-Z][A-Z0-9]*", re.IGNORECASE)
# Digits with an O, an l or an I among them, but not the start of a keyword, as in 1OR 2.
_MISREAD_NUMBER = re.compile(r"(?<![\w&.])(?=[OlI.]*\d)[\dOlI.]*[OlI][\dOlI.]*(?![\w$%!#(])")
_GLUED_POSITION = re.compile(r"PRINT(?:.*[;,])? *(?:AT\d+ *,|TAB\d+ *;)", re.IGNORECASE)
_AS_DIGITS = str.maketrans("OlI", "011")
_AS_LETTERS = str.maketrans("015l", "OISI")


class Cure(NamedTuple):
    text: str
    cause: str
    kind: str


def cures(lines: Lines, rules: ListingRules) -> dict[int, Cure]:
    """Only a change that leaves the line sound is a cure."""
    lines = {number: text for number, text in lines.items() if len(text) <= LONGEST_JUDGED}
    faulty = {
        number
        for number, text in lines.items()
        if not rules.looks_native(text) and rules.objection(text)
    }
    # These are sound, as variables that no program has.
    faulty |= {number for number, text in lines.items() if _GLUED_POSITION.search(code_in(text))}
    if not faulty:
        return {}
    found = {}
    for number in faulty:
        text = rescanned(lines[number], rules)
        if text != lines[number] and not rules.objection(text):
            found[number] = Cure(text, "a letter and a digit that look alike are confused", "slip")
    unglued = _unglued_lines(lines, rules)
    # `IFA=BTHEN10` is a sound assignment, so one glued line casts doubt on them all.
    if faulty & unglued.keys():
        cause = "a keyword runs into its neighbour, which only older BASICs allowed"
        found |= {n: Cure(text, cause, "glued") for n, text in unglued.items() if n not in found}
    return dict(sorted(found.items()))


def misread_numbers(text: str) -> list[re.Match[str]]:
    return list(_MISREAD_NUMBER.finditer(code_in(text)))


def rescanned(text: str, rules: ListingRules) -> str:
    """With digits for letters in its numbers, and letters for digits in its keywords."""
    keywords = _bare_keywords(rules)
    changes = [(m, m[0].translate(_AS_DIGITS)) for m in misread_numbers(text) if not _is_name(m[0])]
    for word in re.finditer(r"\b\w+", code_in(text)):
        if not word[0].isalpha() or "l" in word[0]:
            letters = word[0].translate(_AS_LETTERS)
            if letters in keywords:
                changes.append((word, letters))
    for match, better in changes:
        text = text[: match.start()] + better + text[match.end() :]
    return text


def _bare_keywords(rules: ListingRules) -> set[str]:
    return {word.rstrip("($") for word in rules.GLUED_WORDS}


def _is_name(word: str) -> bool:
    return word[0] == "I" and len(word) == 2  # I1 is a likelier name than number


def _unglued_lines(lines: Lines, rules: ListingRules) -> dict[int, str]:
    words = "|".join(map(re.escape, sorted(rules.GLUED_WORDS, key=len, reverse=True)))
    keyword = re.compile(words, re.IGNORECASE)
    # A name such as SCORE is a real one if some sound statement is ruined by parting it.
    names: set[str] = set()
    for text in lines.values():
        for statement in code_in(text).upper().replace("~", "0").split(":"):
            parted = _unglued(statement, keyword, set())
            if parted != statement and rules.objection(parted) and not rules.objection(statement):
                names.update(_NAME.findall(statement))
    names -= _bare_keywords(rules)
    # LETSCORE is no name if SCORE is one.
    names -= {name for name in names if keyword.sub("", name, count=1) in names - {name}}
    parted_lines = {number: _unglued(text, keyword, names) for number, text in lines.items()}
    return {
        number: text
        for number, text in parted_lines.items()
        if text.split() != lines[number].split() and not rules.objection(text)
    }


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

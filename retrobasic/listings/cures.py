"""Guesses at what a faulty line should be. `check` offers them; `--repair` applies the safe."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrobasic.dialects import Lines, ListingRules
from retrobasic.listings.shapes import KEYWORDS, LONGEST_JUDGED, code_in
from retrobasic.listings.ungluing import bare_keywords, unglued_lines

# Digits with an O, an l or an I among them, but not the start of a keyword, as in 1OR 2.
_MISREAD_NUMBER = re.compile(r"(?<![\w&.])(?=[OlI.]*\d)[\dOlI.]*[OlI][\dOlI.]*(?![\w$%!#(])")
_LIKELIER_A_NAME = re.compile(r"I.")  # I1
_GLUED_POSITION = re.compile(r"PRINT(?:.*[;,])? *(?:AT\d+ *,|TAB\d+ *;)", re.IGNORECASE)
_LONG_WORD = re.compile(r"[A-Z]{3,}\$?", re.IGNORECASE)
_AS_DIGITS = str.maketrans("OlI", "011")
_AS_LETTERS = str.maketrans("015l", "OISI")
_LEAST_LIKENESS = 0.75  # that of THNE to THEN
_SLIP = "a letter and a digit that look alike are confused"
_GLUED = "a keyword runs into its neighbour, which only older BASICs allowed"


class Cure(NamedTuple):
    text: str
    cause: str
    kind: str


def cures(lines: Lines, rules: ListingRules) -> dict[int, Cure]:
    """The safe guesses. Only a change that leaves the line sound is a cure."""
    lines = {number: text for number, text in lines.items() if len(text) <= LONGEST_JUDGED}
    faulty = {number for number, text in lines.items() if _is_faulty(text, rules)}
    if not faulty:
        return {}
    slips = {}
    for number in faulty:
        text = _rescanned(lines[number], rules)
        if text != lines[number] and not rules.objection(text):
            slips[number] = Cure(text, _SLIP, "slip")
    return dict(sorted((_glued_cures(lines, faulty, rules) | slips).items()))


def _is_faulty(text: str, rules: ListingRules) -> bool:
    if _GLUED_POSITION.search(code_in(text)):  # sound, but only with a variable that no one has
        return True
    return not rules.looks_native(text) and rules.objection(text) is not None


def _glued_cures(lines: Lines, faulty: set[int], rules: ListingRules) -> dict[int, Cure]:
    found = {}
    for number, text in unglued_lines(lines, rules).items():
        if not rules.objection(text):
            found[number] = Cure(text, _GLUED, "glued")
        elif number in faulty and not rules.objection(text := _rescanned(text, rules)):  # GOTO1O
            found[number] = Cure(text, f"{_GLUED}, and {_SLIP}", "glued")
    # `IFA=BTHEN10` is a sound assignment, so one glued line casts doubt on them all.
    return found if faulty & found.keys() else {}


def misread_numbers(text: str) -> list[re.Match[str]]:
    return list(_MISREAD_NUMBER.finditer(code_in(text)))


def as_digits(misread: str) -> str:
    return misread.translate(_AS_DIGITS)


def _rescanned(text: str, rules: ListingRules) -> str:
    """With digits for letters in its numbers, and letters for digits in its keywords."""
    keywords = bare_keywords(rules)
    numbers = [match for match in misread_numbers(text) if not _LIKELIER_A_NAME.fullmatch(match[0])]
    changes = [(number, as_digits(number[0])) for number in numbers]
    for word in re.finditer(r"\b\w+", code_in(text)):
        if (letters := word[0].translate(_AS_LETTERS)) in keywords:
            changes.append((word, letters))
    for match, better in changes:
        text = _replaced(text, match, better)
    return text


def suggestion(text: str, fault_column: int, rules: ListingRules) -> str | None:
    """A sound line that may have been meant. It is too bold a guess for `--repair`."""
    return next(filter(rules.looks_native, _bold_guesses(text, fault_column)), None)


def _bold_guesses(text: str, fault_column: int) -> Iterator[str]:
    from difflib import get_close_matches

    yield f"LET {text.lstrip()}"
    # A misspelt keyword passes for a variable, so the fault may show only at the next word.
    words = [word for word in _LONG_WORD.finditer(code_in(text)) if word.start() <= fault_column]
    for word in words[-2:]:
        if word[0].upper() not in KEYWORDS:
            for keyword in get_close_matches(word[0].upper(), KEYWORDS, cutoff=_LEAST_LIKENESS):
                yield _replaced(text, word, keyword)


def _replaced(text: str, old: re.Match[str], new: str) -> str:
    return text[: old.start()] + new + text[old.end() :]

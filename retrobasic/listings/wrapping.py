"""Joining the rows of a wrapped line. Whether a space was lost at each break is settled by file."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_letters

from retrobasic.listings.rows import Line
from retrobasic.listings.run_together import RUN_ON
from retrobasic.listings.shapes import KEYWORDS, is_sound, tail_of

_LETTERS = re.compile(r"[A-Z]+")
_FIRST_WORD = re.compile(r"[A-Z]*\$?")
_LAST_WORD = re.compile(r"[A-Z]*\$?$")
_SPACED_WORDS = {"THEN", "ELSE", "TO", "STEP", "AND", "OR", "MOD"}
_HYPHENATED = re.compile(r"[A-Za-z]-$")
_USUAL_WIDTHS = {32, 40, 48, 50, 60, 64, 70, 72, 76, 78, 79, 80}
_CONVINCING = 3  # with more rows than this cut at one column, it is no accident
_HARD_SHARE = 0.75  # the others may have lost trailing spaces


def _parts_words(before: str, after: str) -> bool:
    """Whether a break comes next to a whole keyword, where a space is usual."""
    end, start = _LAST_WORD.findall(before[-20:].upper())[0], _FIRST_WORD.findall(after.upper())[0]
    if end + start in KEYWORDS and start:
        return False
    is_followed = end in KEYWORDS and after[0] not in "(:;,)="
    return is_followed or (start in _SPACED_WORDS and not end)


class Joiner:
    def __init__(self, lines: Sequence[Line]) -> None:
        rows = [row.text for line in lines for row in line.rows]
        self._margin = min(len(row) - len(row.lstrip()) for row in rows)
        self._width = max(map(len, rows))
        self._broken = [
            row.text for line in lines for row in line.rows[:-1] if row.text[-1] != "\\"
        ]
        self._keeps_spaces = sum(row[-1] == " " for row in self._broken) > len(self._broken) / 3
        # If only lone words reach the full width, they stuck out past the real margin.
        self._cuts_long_words = any(
            len(row) == self._width and len(row.split()) > 1 for row in rows
        )
        self.doubts: list[str] = []
        self._is_hard = self._is_hard_wrapped(lines)

    @property
    def wrapped(self) -> bool:
        return bool(self._broken)

    def _is_hard_wrapped(self, lines: Sequence[Line]) -> bool:
        """A hard wrap cuts every row at one column; a soft one swaps a space for the break."""
        full = sum(len(row) == self._width for row in self._broken)
        if not self._broken or full < _HARD_SHARE * len(self._broken):
            return False
        are_indented = all(
            row.text[self._margin :][:2] == "  " for line in lines for row in line.rows[1:]
        )
        if are_indented or all(row.endswith(" ") for row in self._broken):
            return False
        wrapped = [line for line in lines if len(line.rows) > 1]
        hard, soft = (
            sum(is_sound(self._join(line, way)) for line in wrapped) for way in (True, False)
        )
        if hard != soft or full > _CONVINCING:
            return hard >= soft
        lead = self._words_cut_in_two(lines)
        evidence = 2 * lead + full - 1  # one full row shows nothing: some row must be the widest
        is_hard = evidence >= 0 if self._width in _USUAL_WIDTHS else evidence > 0
        self.doubts.append(
            f"line {wrapped[0].number} is wrapped at column {self._width}, where a space may or may"
            f" not have been lost; it is read {'without' if is_hard else 'with'} one"
        )
        return is_hard

    def _words_cut_in_two(self, lines: Sequence[Line]) -> int:
        """How many more breaks fall within a known word than between two."""
        inner = (row.text.strip(ascii_letters) for line in lines for row in line.rows)
        known = KEYWORDS | {word for text in inner for word in _LETTERS.findall(text.upper())}
        lead = 0
        for line in lines:
            for before, after in pairwise(row.text.upper() for row in line.rows):
                end, start = before[len(before.rstrip(ascii_letters)) :], _LETTERS.match(after)
                within_number = before[-1].isdigit() and after[0].isdigit()
                if before.endswith(" ") or after[0] in " ;,)" or after == '"' or within_number:
                    lead += 1
                elif tail_of(before) == "code" and _parts_words(before, after):
                    lead -= 1
                elif start:
                    if end and end + start[0] in known:
                        lead += 1
                    if start[0] in known and (end in known or before[-1].isdigit()):
                        lead -= 1
        return lead

    def joined(self, line: Line) -> str:
        return self._join(line, self._is_hard)

    def _join(self, line: Line, hard: bool) -> str:
        text = line.rows[0].rest
        for before, after in pairwise(row.text for row in line.rows):
            if (
                before.endswith("\\")
                and after[0].isspace()
                and not (hard and len(before) == self._width)
            ):
                text = text[:-1] + after.lstrip()
            elif hard:
                text += " " * (self._width - len(before)) + after[self._margin :]
            elif self._keeps_spaces:
                text += after[self._margin :]
            else:
                text += self._lost_space(text, before, after.lstrip()) + after.lstrip()
        return text

    def _lost_space(self, text: str, before: str, after: str) -> str:
        if before.endswith(" ") or not after:
            return ""
        if before.isspace():
            return " "
        word = before.split()[-1] + after.split()[0]
        was_too_long = len(before) == self._width and len(word) > self._width - self._margin
        if was_too_long and tail_of(text) == "code":
            was_too_long = not (_parts_words(text, after) or RUN_ON.match(after))
        elif not self._cuts_long_words:
            was_too_long = False
        at_hyphen = _HYPHENATED.search(before) and after[0].isalpha() and tail_of(text) != "code"
        return "" if was_too_long or at_hyphen else " "

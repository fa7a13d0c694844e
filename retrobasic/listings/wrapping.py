"""Joining the rows of a wrapped line. Whether a space was lost at each break is settled by file.

A hard wrap cuts every row at one column, and loses nothing: `PRI⏎NT A`. A soft wrap swaps a space
for the break: `PRINT⏎A`.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_letters

from retrobasic.listings.rows import Line
from retrobasic.listings.shapes import KEYWORDS, RUN_ON, is_sound, tail_of

_LETTERS = re.compile(r"[A-Z]+")
_FIRST_WORD = re.compile(r"[A-Z]*\$?")
_LAST_WORD = re.compile(r"[A-Z]*\$?$")
_LONGEST_WORD = 20
_SPACED_WORDS = {"THEN", "ELSE", "TO", "STEP", "AND", "OR", "MOD"}
_HYPHENATED = re.compile(r"[A-Za-z]-$")
_USUAL_WIDTHS = {32, 40, 48, 50, 60, 64, 70, 72, 76, 78, 79, 80}
_MOST_FULL_BY_CHANCE = 3  # with more rows than this cut at one column, it is no accident
_HARD_SHARE = 0.75  # the others may have lost trailing spaces


class Joiner:
    """Joins lines in the way that suits the whole listing."""

    def __init__(self, lines: Sequence[Line]) -> None:
        rows = [row.text for line in lines for row in line.rows]
        self._rows = rows
        self._wrapped = [line for line in lines if len(line.rows) > 1]
        self._broken_rows = [before for before, _ in self._breaks() if not before.endswith("\\")]
        self._margin = min(len(row) - len(row.lstrip()) for row in rows)
        self._width = max(map(len, rows))
        # Some soft wraps leave the space at the end of the row.
        trailing_spaces = sum(row.endswith(" ") for row in self._broken_rows)
        self._keeps_spaces = trailing_spaces > len(self._broken_rows) / 3
        # If only lone words reach the full width, they stuck out past the real margin.
        self._cuts_long_words = any(self._is_full(row) and len(row.split()) > 1 for row in rows)
        self.doubts: list[str] = []
        self._is_hard = self._is_hard_wrapped()

    @property
    def found_wraps(self) -> bool:
        """A break that the author marked with a backslash is not one."""
        return bool(self._broken_rows)

    def joined(self, line: Line) -> str:
        return self._joined(line, hard=self._is_hard)

    def _breaks(self) -> list[tuple[str, str]]:
        """The rows before and after each."""
        return [pair for line in self._wrapped for pair in pairwise(row.text for row in line.rows)]

    def _is_full(self, row: str) -> bool:
        return len(row) == self._width

    # Which kind of wrap it is

    def _is_hard_wrapped(self) -> bool:
        full_rows = sum(map(self._is_full, self._broken_rows))
        is_ragged = full_rows < _HARD_SHARE * len(self._broken_rows)
        if not self.found_wraps or is_ragged or self._shows_soft_habits():
            return False
        sound_if_hard, sound_if_soft = self._sound_lines(hard=True), self._sound_lines(hard=False)
        if sound_if_hard != sound_if_soft:
            return sound_if_hard > sound_if_soft
        return full_rows > _MOST_FULL_BY_CHANCE or self._guess_is_hard(full_rows)

    def _shows_soft_habits(self) -> bool:
        """Every further row is indented, or every broken row ends in a space."""
        are_indented = all(after.startswith("  ", self._margin) for _, after in self._breaks())
        return are_indented or all(row.endswith(" ") for row in self._broken_rows)

    def _sound_lines(self, *, hard: bool) -> int:
        return sum(is_sound(self._joined(line, hard=hard)) for line in self._wrapped)

    def _guess_is_hard(self, full_rows: int) -> bool:
        """Both readings are as sound, so the words at the breaks decide, and a note says so."""
        inner_words = (_LETTERS.findall(row.strip(ascii_letters).upper()) for row in self._rows)
        known = KEYWORDS.union(*inner_words)
        votes = sum(_vote(before.upper(), after.upper(), known) for before, after in self._breaks())
        evidence = 2 * votes + full_rows - 1  # one full row shows nothing: some row is the widest
        is_hard = evidence > 0 or (evidence == 0 and self._width in _USUAL_WIDTHS)
        self.doubts.append(
            f"line {self._wrapped[0].number} is wrapped at column {self._width}, where a space may"
            f" or may not have been lost; it is read {'without' if is_hard else 'with'} one"
        )
        return is_hard

    # Joining

    def _joined(self, line: Line, *, hard: bool) -> str:
        text = line.rows[0].rest
        for before, after in pairwise(row.text for row in line.rows):
            is_marked = before.endswith("\\") and after[0].isspace()
            if is_marked and not (hard and self._is_full(before)):
                text = text[:-1] + after.lstrip()
            elif hard:
                trimmed_spaces = " " * (self._width - len(before))
                text += trimmed_spaces + after[self._margin :]
            elif self._keeps_spaces:
                text += after[self._margin :]
            else:
                after = after.lstrip()
                text += f" {after}" if self._took_a_space(text, before, after) else after
        return text

    def _took_a_space(self, text: str, before: str, after: str) -> bool:
        """Whether a soft break did. `text` is the line so far, and `before` its last row."""
        if before.endswith(" ") or not after:
            return False
        if before.isspace():
            return True
        is_at_hyphen = _HYPHENATED.search(before) and after[0].isalpha()
        if is_at_hyphen and tail_of(text) != "code":  # REM A WELL-⏎KNOWN GAME
            return False
        return not self._cuts_a_long_word(text, before, after)

    def _cuts_a_long_word(self, text: str, before: str, after: str) -> bool:
        """Even a soft wrap must cut what is wider than a row: `A=B(1)+B(2)+B(⏎3)+B(4)`."""
        word = before.split()[-1] + after.split()[0]
        if not self._is_full(before) or len(word) <= self._width - self._margin:
            return False
        if tail_of(text) == "code":
            return not (_is_beside_keyword(text, after) or RUN_ON.match(after))
        return self._cuts_long_words


def _is_beside_keyword(before: str, after: str) -> bool:
    """Whether a break is where a space is usual: `GOTO⏎10` or `A=1⏎THEN`, but not `GO⏎TO`."""
    end = _LAST_WORD.findall(before[-_LONGEST_WORD:].upper())[0]
    start = _FIRST_WORD.findall(after.upper())[0]
    if start and end + start in KEYWORDS:
        return False
    follows_keyword = end in KEYWORDS and after[0] not in "(:;,)="
    return follows_keyword or (start in _SPACED_WORDS and not end)


def _vote(before: str, after: str, known: set[str]) -> int:
    """1 if a break looks like a hard wrap's, -1 if like a soft wrap's, and otherwise 0."""
    is_within_number = before[-1].isdigit() and after[0].isdigit()
    needs_no_space = before.endswith(" ") or after[0] in " ;,)" or after == '"'
    if is_within_number or needs_no_space:  # GOTO 1⏎00, or PRINT A⏎;B
        return 1
    if tail_of(before) == "code" and _is_beside_keyword(before, after):
        return -1
    if not (letters := _LETTERS.match(after)):
        return 0
    end, start = before.removeprefix(before.rstrip(ascii_letters)), letters[0]
    is_within_word = bool(end) and end + start in known  # SCO⏎RE
    is_between_words = start in known and (end in known or before[-1].isdigit())  # HIGH⏎SCORE
    return is_within_word - is_between_words

"""A file's rows, and what can be told of them before they are sorted into lines.

A row is what the file has between two line ends. A line is BASIC's, and may take several rows.
"""

import math
import re
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import NamedTuple

from retrobasic.listings.shapes import RUN_ON, code_in, is_sound, reads_as_prose, starts_statement

MOST_ROWS_JUDGED = 24  # of one line

_NUMBERED = re.compile(r"\s*([0-9]{1,9})(?![0-9])(.*)", re.DOTALL)
_COMMENT = re.compile(r"\s*#(?! ?\d+ *(?:$|[,:]|AS ))")  # but not a file's number, as in #1,A$
_NARROWEST_WRAP = 20
_WIDEST_SPACING = 4
_NEARBY_ROWS = 5
_FULL_SHARE = 0.7  # of the widest row; a proportional font wraps unevenly


class Row(NamedTuple):
    position: int
    """Counting from 0."""
    text: str
    number: int | None
    """The number that it starts with, which need not be a line's."""
    rest: str
    """What follows the number."""

    @classmethod
    def of(cls, position: int, text: str) -> "Row":
        if match := _NUMBERED.match(text):
            return cls(position, text, int(match[1]), match[2])
        return cls(position, text, None, text)

    @property
    def is_blank(self) -> bool:
        return not self.text.strip()

    @property
    def is_comment(self) -> bool:
        return _COMMENT.match(self.text) is not None


@dataclass
class Line:
    number: int
    rows: list[Row]

    @property
    def position(self) -> int:
        return self.rows[0].position

    @property
    def rough_text(self) -> str:
        """Enough to judge it by: its first row and its latest, with a space at every break."""
        first, latest = self.rows[0], self.rows[1:][-MOST_ROWS_JUDGED:]
        return " ".join([first.rest, *(row.text for row in latest)])


class Survey:
    """What the file as a whole shows of its rows."""

    def __init__(self, texts: list[str]) -> None:
        self.rows = [Row.of(position, text) for position, text in enumerate(texts)]
        self.written = [row for row in self.rows if not row.is_blank]
        self._evident_positions = _evident_positions(self.written)
        self.evident = list(filter(self.is_evident, self.written))
        """The rows that are plainly the start of a line."""
        self._next_numbers = self._numbers_of_next_lines()
        self._is_mixed_case = any(has_lower_case(code_in(row.rest)) for row in self.evident)

        self.all_numbered = self._is_all_numbered()
        """Whether the file seems to hold nothing but lines and comments."""
        self.spacing = self._spacing()
        """2 if the listing is double-spaced."""
        self.widest = max((len(row.text) for row in self.evident), default=0)
        self.full_width = max(_FULL_SHARE * self.widest, _NARROWEST_WRAP)
        """A row this long may have been wrapped."""
        self.is_paragraph = self._is_paragraph()
        """Whether the lines were run together before they were wrapped."""

    def is_evident(self, row: Row) -> bool:
        return row.position in self._evident_positions

    def is_in_order(self, row: Row, *, after: int) -> bool:
        """Whether the row's number falls between `after` and that of the next evident line."""
        return row.number is not None and after < row.number < self._next_numbers[row.position]

    def is_just_before_code(self, row: Row) -> bool:
        return self._has_line_within(row, self.spacing)

    def is_within_code(self, row: Row) -> bool:
        return self._has_line_within(row, (_NEARBY_ROWS + 1) * self.spacing - 1)

    def is_code_like(self, row: Row) -> bool:
        """Whether the row is sound, or is at least no prose and in the listing's own case."""
        code = code_in(row.rest)
        if reads_as_prose(row.rest):
            return code.isupper() and is_sound(row.rest)
        letters = code.replace("l", "")  # an l may be a misread 1
        return self._is_mixed_case or not has_lower_case(letters) or is_sound(row.rest)

    def _is_all_numbered(self) -> bool:
        """`20 comments` or `1984 Retro Press` is prose, if it is out of order or at either end."""
        rows = [row for row in self.written if not row.is_comment]
        if any(row.number is None for row in rows):
            return False
        misplaced = [
            row
            for before, row in pairwise(rows)
            if not self.is_in_order(row, after=before.number or 0)
        ]
        doubtful = (row for row in [*rows[:1], *misplaced, *rows[-1:]] if not self.is_evident(row))
        return not self.evident or all(map(self.is_code_like, doubtful))

    def _has_line_within(self, row: Row, distance: int) -> bool:
        following = self.rows[row.position + 1 : row.position + 1 + distance]
        return any(map(self.is_evident, following))

    def _numbers_of_next_lines(self) -> list[float]:
        """For each row, the number of the next evident line after it."""
        numbers, number = [], math.inf
        for row in reversed(self.rows):
            numbers.append(number)
            if row.number is not None and self.is_evident(row):
                number = row.number
        return numbers[::-1]

    def _spacing(self) -> int:
        code = dropwhile(lambda row: not self.is_evident(row), self.written)
        gaps = [
            following.position - row.position
            for row, following in pairwise(code)
            if self.is_evident(following)
        ]
        return min(min(gaps, default=1), _WIDEST_SPACING)

    def _is_paragraph(self) -> bool:
        is_wrapped = len(self.evident) < len(self.written)
        return is_wrapped and self._run_on_lines() > max(len(self.evident) / 2, 1)

    def _run_on_lines(self) -> int:
        """How many lines seem to start within a faulty row, each with its number in its place."""
        count, latest = 0, None
        for row in self.written:
            if self.is_evident(row):
                latest = row.number
            if latest is not None:
                numbers = (int(match[1]) for match in RUN_ON.finditer(row.text, 1))
                in_place = sum(latest < n < self._next_numbers[row.position] for n in numbers)
                if in_place and not is_sound(row.rest):
                    count += in_place
        return count


def _evident_positions(written: list[Row]) -> set[int]:
    wrapped_after_number = {
        row.position
        for row, following in pairwise(written)
        if not row.rest.strip() and starts_statement(following.text)
    }
    return wrapped_after_number | {row.position for row in written if _has_number_and_code(row)}


def _has_number_and_code(row: Row) -> bool:
    """`100 PRINT A` or `100 :`, but not `100 PRINT statements make the game`."""
    if row.number is None:
        return False
    if not starts_statement(row.rest):
        return row.rest.startswith(" :") and is_sound(row.rest)
    return code_in(row.rest).isupper() or not reads_as_prose(row.rest)


def has_lower_case(text: str) -> bool:
    return text != text.upper()

"""A file's rows, and what can be told of them before they are sorted into lines."""

import re
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from typing import NamedTuple

from retrobasic.listings.run_together import RUN_ON
from retrobasic.listings.shapes import code_in, is_sound, reads_as_prose, starts_statement

_NUMBERED = re.compile(r"\s*([0-9]{1,9})(?![0-9])(.*)", re.DOTALL)
_COMMENT = re.compile(r"\s*#(?! ?\d+ *(?:$|[,:]|AS ))")  # but not a file's number
_NARROWEST_WRAP = 20
_WIDEST_SPACING = 4
_NEARBY_ROWS = 6
_FULL_SHARE = 0.7  # of the widest row; a proportional font wraps unevenly
LONGEST_LOOK = 24  # rows of one line that are worth judging


class Row(NamedTuple):
    position: int
    text: str
    number: int | None
    rest: str

    @classmethod
    def of(cls, position: int, text: str) -> "Row":
        if match := _NUMBERED.match(text):
            return cls(position, text, int(match[1]), match[2])
        return cls(position, text, None, text)

    @property
    def is_comment(self) -> bool:
        return _COMMENT.match(self.text) is not None

    @property
    def is_evident_line(self) -> bool:
        if self.number is None:
            return False
        if not starts_statement(self.rest):
            return self.rest.startswith(" :") and is_sound(self.rest)
        return code_in(self.rest).isupper() or not reads_as_prose(self.rest)


@dataclass
class Line:
    number: int
    rows: list[Row]

    @property
    def text(self) -> str:
        """Roughly, for judging it."""
        return " ".join([self.rows[0].rest, *(row.text for row in self.rows[1:][-LONGEST_LOOK:])])


class Survey:
    """What the file as a whole shows of its rows."""

    def __init__(self, texts: list[str]) -> None:
        self.rows = [Row.of(position, text) for position, text in enumerate(texts)]
        self.evident = [row.is_evident_line for row in self.rows]
        """For each row, whether it is plainly the start of a line."""
        written = [row for row in self.rows if row.text.strip()]
        for row, following in pairwise(written):  # a wrap straight after the line's number
            is_bare = row.number is not None and not row.rest.strip()
            self.evident[row.position] |= is_bare and starts_statement(following.text)
        self.all_numbered = all(row.number is not None or row.is_comment for row in written)
        code = dropwhile(lambda row: not self.evident[row.position], written)
        gaps = [
            following.position - row.position
            for row, following in pairwise(code)
            if self.evident[following.position]
        ]
        self.spacing = min([*gaps, _WIDEST_SPACING]) if gaps else 1
        """2 if the listing is double-spaced."""
        self.upcoming = self._upcoming_numbers()
        evident = sum(self.evident)
        self.is_paragraph = evident < len(written) and self._run_on_lines() > max(evident / 2, 1)
        """Whether the lines were run together before they were wrapped."""
        lengths = [len(row.text) for row in self.rows if self.evident[row.position]]
        self.widest = max(lengths, default=0)
        self.full = max(_FULL_SHARE * self.widest, _NARROWEST_WRAP)
        """A row this long may have been wrapped."""
        self._has_lower_case = any(
            code_in(row.rest) != code_in(row.rest).upper()
            for row in self.rows
            if self.evident[row.position]
        )

    def _upcoming_numbers(self) -> list[float]:
        """For each row, the number of the next evident line after it."""
        numbers, number = [], float("inf")
        for row in reversed(self.rows):
            numbers.append(number)
            if row.number is not None and self.evident[row.position]:
                number = row.number
        return numbers[::-1]

    def _run_on_lines(self) -> int:
        """How many lines seem to start within a faulty row, each with its number in its place."""
        count, latest = 0, None
        for row in self.rows:
            latest = row.number if self.evident[row.position] else latest
            count += sum(
                latest < int(match[1]) < self.upcoming[row.position] and not is_sound(row.rest)
                for match in RUN_ON.finditer(row.text, 1)
                if latest is not None
            )
        return count

    def is_code_like(self, row: Row) -> bool:
        code = code_in(row.rest)
        letters = code.replace("l", "")  # an l may be a misread 1
        in_same_case = self._has_lower_case or letters == letters.upper()
        if reads_as_prose(row.rest):
            return code.isupper() and is_sound(row.rest)
        return in_same_case or is_sound(row.rest)

    def is_within_code(self, row: Row) -> bool:
        return any(self.evident[row.position + 1 : row.position + _NEARBY_ROWS * self.spacing])

    def is_in_order(self, line: Line, row: Row) -> bool:
        return row.number is not None and line.number < row.number < self.upcoming[row.position]

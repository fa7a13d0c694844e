"""Sorting a file's rows into numbered lines, the rows that continue them, and everything else."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise
from typing import NamedTuple

from retrobasic.listings.run_together import RUN_ON
from retrobasic.listings.shapes import (
    code_in,
    is_sound,
    is_unfinished,
    reads_as_prose,
    starts_statement,
    tail_of,
)

_NUMBERED = re.compile(r"\s*([0-9]{1,9})(?![0-9])(.*)", re.DOTALL)
_CARRIES_ON = re.compile(r"\s*(?::|(?:ELSE|THEN|AND|OR)\b)", re.IGNORECASE)
_CLOSING_QUOTE = re.compile(r'(?! *L?PRINT"[^"])[^"]*[^\s=;,(+]" *(?:$|[:;,)+])', re.IGNORECASE)
_COMMENT = re.compile(r"\s*#(?! ?\d+ *(?:$|[,:]|AS ))")  # but not a file's number
_SENTENCE = re.compile(r"^\s*[A-Z][a-z]|\.$")
_FENCE = re.compile(r"\s*(?:```|~~~)[\w-]*\s*")
_NARROWEST_WRAP = 20
_FULL_SHARE = 0.7  # of the widest row; a proportional font wraps unevenly
_LONGEST_LOOK = 24  # rows of one line that are worth judging


class Row(NamedTuple):
    position: int
    text: str
    number: int | None
    rest: str

    @classmethod
    def of(cls, position: int, text: str) -> "Row":
        match = _NUMBERED.match(text)
        return cls(position, text, *((int(match[1]), match[2]) if match else (None, text)))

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
        return " ".join([self.rows[0].rest, *(row.text for row in self.rows[1:][-_LONGEST_LOOK:])])


@dataclass
class Layout:
    blocks: list[list[Line]] = field(default_factory=lambda: [[]])
    """Runs of lines with no prose between them."""
    left_out: list[Row] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


class RowSorter:
    def __init__(self, texts: list[str]) -> None:
        self._rows = [Row.of(position, text) for position, text in enumerate(texts)]
        self._evident = [row.is_evident_line for row in self._rows]
        written = [row for row in self._rows if row.text.strip()]
        for row, following in pairwise(written):  # a wrap straight after the line's number
            is_bare = row.number is not None and not row.rest.strip()
            self._evident[row.position] |= is_bare and starts_statement(following.text)
        self._all_numbered = all(
            row.number is not None or _COMMENT.match(row.text) for row in written
        )
        gaps = [
            following.position - row.position
            for row, following in pairwise(dropwhile(lambda row: row.number is None, written))
            if self._evident[following.position]
        ]
        self._spacing = min(gaps) if gaps[1:] else 1
        """2 if the listing is double-spaced."""
        running_on = sum(
            bool(RUN_ON.search(code_in(row.text), 1)) and not is_sound(row.rest) for row in written
        )
        evident = sum(self._evident)
        self._is_paragraph = evident < len(written) and running_on > max(evident / 2, 1)
        """Whether the lines were run together before they were wrapped."""
        lengths = [len(row.text) for row in self._rows if self._evident[row.position]]
        self._full = max(_FULL_SHARE * max(lengths, default=0), _NARROWEST_WRAP)
        self._upcoming = self._upcoming_numbers()
        self._has_lower_case = any(
            code_in(row.rest) != code_in(row.rest).upper()
            for row in self._rows
            if self._evident[row.position]
        )

    def _upcoming_numbers(self) -> list[float]:
        """For each row, the number of the next evident line after it."""
        numbers, number = [], float("inf")
        for row in reversed(self._rows):
            numbers.append(number)
            number = row.number or 0 if self._evident[row.position] else number
        return numbers[::-1]

    def layout(self) -> Layout:
        layout = Layout()
        line: Line | None = None
        for row in self._rows:
            block = layout.blocks[-1]
            if line and self._continues(line, row):
                line.rows.append(row)
            elif not row.text.strip():
                continue
            elif row.number is not None and self._starts_line(row, block):
                block.append(line := Line(row.number, [row]))
            elif row.text.lstrip().startswith("#"):
                layout.comments.append(row.text.strip())
                line = None
            else:
                layout.left_out.append(row)
                layout.blocks += [[]] if block else []
                line = None
        return layout

    def _starts_line(self, row: Row, block: list[Line]) -> bool:
        """A line with a slip in it is still a line, if its number is in its place."""
        assert row.number is not None
        if self._all_numbered:
            return True
        before_code = any(self._evident[row.position + 1 : row.position + 1 + self._spacing])
        if self._evident[row.position]:
            return bool(block) or before_code or self._is_code_like(row)
        in_place = (block[-1].number if block else -1) < row.number < self._upcoming[row.position]
        if not in_place or row.rest[:1] in ".,)":
            return False
        if block and before_code:
            return True
        return self._is_code_like(row) and (bool(block) or before_code)

    def _is_code_like(self, row: Row) -> bool:
        code = code_in(row.rest)
        in_same_case = (
            self._has_lower_case or code.replace("l", "") == code.replace("l", "").upper()
        )
        if reads_as_prose(row.rest):
            return code.isupper() and is_sound(row.rest)
        return in_same_case or is_sound(row.rest)

    def _continues(self, line: Line, row: Row) -> bool:
        previous = line.rows[-1]
        if not row.text.strip():  # a hard wrap can leave a row of nothing but a string's spaces
            return (
                bool(row.text)
                and previous.position + 1 == row.position
                and self._in_string(line, row)
            )
        if _FENCE.fullmatch(row.text) or row.text.startswith("#!"):
            return False
        gap = row.position - previous.position
        if gap == 1 and previous.text.endswith("\\") and row.text[0].isspace():
            return not (self._evident[row.position] and self._is_in_order(line, row))
        # Prose may stand as close after a double-spaced listing as its own rows do.
        adjacent = gap == 1 or (
            gap <= self._spacing and (self._is_within_code(row) or not reads_as_prose(row.text))
        )
        if adjacent and self._is_paragraph:
            is_long = len(f"{previous.text} {row.text}") >= self._full
            return is_long and not self._is_other_voice(line, row)
        is_full = len(f"{previous.text} {row.text.split()[0]}") >= self._full
        if self._evident[row.position]:
            return is_full and self._only_seems_a_line(line, row)
        if not line.text.strip():
            return self._evident[previous.position]
        if self._is_needed(line, row, adjacent=adjacent, is_full=is_full):
            return True
        return (
            adjacent and is_full and not self._stands_alone(line, row) and self._fits_on(line, row)
        )

    def _is_needed(self, line: Line, row: Row, *, adjacent: bool, is_full: bool) -> bool:
        """Whether the line or the row makes no sense without the other."""
        text = line.text
        if (
            adjacent
            and row.number is None
            and not is_sound(text)
            and is_sound(f"{text} {row.text}")
        ):
            return not self._is_other_voice(line, row)
        if self._in_string(line, row) or (is_unfinished(text) and not self._is_slip(line, row)):
            return is_full or adjacent
        carries_on = tail_of(text) == "code" and _CARRIES_ON.match(row.text)
        return bool(carries_on) and not reads_as_prose(row.text)

    def _stands_alone(self, line: Line, row: Row) -> bool:
        """A comment, or a line of its own, however odd, that happens to follow a long one."""
        if row.number is None:
            return bool(_COMMENT.match(row.text)) and (
                self._all_numbered or tail_of(line.text) == "code"
            )
        if not self._is_in_order(line, row) or row.rest[:1] != " ":
            return False
        return is_sound(row.rest) or (self._all_numbered and is_sound(line.text))

    def _is_within_code(self, row: Row) -> bool:
        return any(self._evident[row.position + 1 : row.position + 6 * self._spacing])

    def _is_other_voice(self, line: Line, row: Row) -> bool:
        """Prose in lower case, after a line that has none."""
        return (
            line.text == line.text.upper()
            and row.text != row.text.upper()
            and reads_as_prose(row.text)
        )

    def _is_in_order(self, line: Line, row: Row) -> bool:
        return row.number is not None and line.number < row.number < self._upcoming[row.position]

    def _is_slip(self, line: Line, row: Row) -> bool:
        """Whether a faulty line is followed by another, or by prose, rather than by its own end."""
        joined = f"{line.text} {row.text}"
        doubtful = self._is_in_order(line, row) or not self._is_code_like(row)
        return (
            doubtful
            and not is_sound(joined)
            and not is_unfinished(joined)
            and tail_of(joined) != "string"
        )

    def _only_seems_a_line(self, line: Line, row: Row) -> bool:
        text = line.text
        tail, in_order = tail_of(text), self._is_in_order(line, row)
        if tail == "string":
            if self._all_numbered and in_order and is_sound(text) and is_sound(row.rest):
                return False
            ends_string = bool(_CLOSING_QUOTE.match(row.rest)) and row.rest.count('"') % 2 == 1
            return ends_string or not (in_order or is_sound(row.rest))
        if tail != "code":
            return not (in_order or is_sound(row.rest)) and self._fits_on(line, row)
        if is_unfinished(text):
            return is_sound(f"{text} {row.text}") and not (is_sound(text) and is_sound(row.rest))
        return not (in_order or is_sound(row.rest)) and is_sound(f"{text} {row.text}")

    def _in_string(self, line: Line, row: Row) -> bool:
        """On the PC a string may be left open, so it goes on only if some row closes it."""
        if tail_of(line.text) != "string":
            return False
        for later in self._rows[row.position : row.position + _LONGEST_LOOK]:
            is_break = not later.text and self._spacing == 1
            if is_break or (self._evident[later.position] and self._is_in_order(line, later)):
                break
            if '"' in later.text:
                return not self._is_in_order(line, later) or later.text.count('"') % 2 == 1
        return False

    def _fits_on(self, line: Line, row: Row) -> bool:
        """Whether a row reads as more of a line that could already have ended."""
        text, tail = line.text, tail_of(line.text)
        if tail != "code":  # anything fits on a remark, so only its place and its case can tell
            is_next_line = self._is_in_order(line, row) and row.rest[:1] == " " and tail == "string"
            return not (is_next_line or self._is_other_voice(line, row)) and (
                self._is_within_code(row) or not _SENTENCE.search(row.text)
            )
        if text.rstrip().endswith(":") or not is_sound(text):
            return not self._is_slip(line, row) or is_sound(text + row.text)
        joins = [f"{text} {row.text}", text + row.text]
        if is_sound(joins[0]) and not reads_as_prose(row.text) and self._is_within_code(row):
            return True
        goes_on = any(is_sound(j) or is_unfinished(j) or tail_of(j) == "string" for j in joins)
        is_wrapped_again = len(row.text) >= self._full or RUN_ON.search(row.text) is not None
        return (goes_on or is_wrapped_again) and (
            self._is_code_like(row) or "~" in code_in(joins[1])[-1:]
        )

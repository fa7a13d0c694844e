"""Text that remembers which line of a program printed each part of it."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_LONGEST_ROW = 1000


class Span(NamedTuple):
    start: int
    end: int


class Printed:
    def __init__(self) -> None:
        self.size = 0
        self._pieces: list[str] = []
        self._starts: list[int] = []
        self._lines: list[int | None] = []
        self._text = ""

    def add(self, text: str, line: int | None) -> None:
        if text:
            self._pieces.append(text)
            self._starts.append(self.size)
            self._lines.append(line)
            self.size += len(text)

    def cut(self, size: int) -> None:
        self.size = min(size, self.size)

    def drop_last_words(self, words: str) -> bool:
        """Cut the text before `words`, if it ends with them."""
        text = self.text.rstrip()
        if found := bool(words) and text.endswith(words):
            self.cut(len(text) - len(words))
        return found

    @property
    def text(self) -> str:
        if len(self._text) != self.size:
            self._text = "".join(self._pieces)[: self.size]
        return self._text

    def line_at(self, offset: int) -> int | None:
        return self._lines[self._piece_at(offset)] if self._lines else None

    def piece_at(self, offset: int) -> str:
        """What was printed in one go with the character at this offset."""
        return self._pieces[self._piece_at(offset)]

    def row_at(self, offset: int) -> Span:
        """A row that never ends is taken a part at a time, as a screen would wrap it."""
        start, end = self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset)
        start += max(offset - start - 1, 0) // _LONGEST_ROW * _LONGEST_ROW
        return Span(start, min(self.size if end < 0 else end, start + _LONGEST_ROW))

    def rows(self, within: Span) -> Iterator[Span]:
        """Each row, or part of one, less its trailing spaces."""
        start = within.start
        for row in self[within].split("\n"):
            if start < within.end:
                yield Span(start, start + len(row.rstrip()))
            start += len(row) + 1

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _piece_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

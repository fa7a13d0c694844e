"""Keeping track of which line wrote each character on a screen."""

from retrobasic.devices.screen import Screen

_MOST_SCROLLED = 8  # rows, by one statement

Row = tuple[str, bytes]


class Authors:
    """Compares the screen after each statement with the screen before it."""

    def __init__(self, screen: Screen) -> None:
        self._rows = _rows(screen)
        self.lines: list[list[int | None]] = [[None] * (len(row) + 1) for row in screen.rows]
        """For each row, a line for each character, and one more for the rest of the row."""

    def update(self, screen: Screen, line: int | None) -> None:
        rows = _rows(screen)
        if rows == self._rows:
            return
        scrolled = max(range(_MOST_SCROLLED), key=lambda by: _kept(self._rows[by:], rows))
        lines: list[list[int | None]] = []
        for place, row in enumerate(rows):
            before = min(place + scrolled, len(rows) - 1)
            if row == self._rows[before]:
                lines.append(self.lines[before])
                continue
            old = zip(self._rows[before][0], self.lines[before], row[0], strict=False)
            kept = [author if was == now else line for was, author, now in old]
            lines.append(kept + [line] * (len(row[0]) + 1 - len(kept)))
        self._rows, self.lines = rows, lines


def _rows(screen: Screen) -> list[Row]:
    return list(zip(screen.rows, screen.attributes or [b""] * len(screen.rows), strict=True))


def _kept(before: list[Row], after: list[Row]) -> int:
    return sum(old == new for old, new in zip(before, after, strict=False) if old[0])

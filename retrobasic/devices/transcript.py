"""What appeared on the screen, as a stream of plain text that never scrolls away."""

from collections.abc import Callable


class Transcript:
    """Lines end where the program ends them, not where the screen wraps."""

    def __init__(self, sink: Callable[[str], object]) -> None:
        self._sink = sink
        self._line_open = False

    def write(self, text: str) -> None:
        if text:
            self._sink(text)
            self._line_open = not text.endswith("\n")

    def fresh_line(self) -> None:
        if self._line_open:
            self.write("\n")

    def jump(self, rows: int, columns: int) -> None:
        """Follow the cursor: spaces along a row, and a fresh line for any other move."""
        if rows == 0 and columns >= 0:
            self.write(" " * columns)
        else:
            self.fresh_line()

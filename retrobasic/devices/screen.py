"""A screen's text, as the public API and the screen files give it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Screen:
    """The text on a machine's screen at one moment."""

    rows: tuple[str, ...]
    """Every row, without trailing spaces. The TS1000's are spelled as in its listings."""
    attributes: tuple[bytes, ...] | None = None
    """On the PC, each row's colour bytes."""

    @property
    def text(self) -> str:
        """The rows, each with a line end."""
        return "".join(f"{row}\n" for row in self.rows)

    def __str__(self) -> str:
        return self.text

"""The PC's colour text screen: 25 rows of 80 or 40 cells, a border and a cursor.

Rows and columns count from 0. An attribute byte holds, from the top: blink, three bits of
background and four of foreground.
"""

from retrobasic.devices.pc_characters import shown
from retrobasic.devices.screen import Screen

ROWS = 25
BLACK, WHITE = 0, 15
GREY_ON_BLACK = 0x07
BLINK = 0x80
_BACKGROUND = _BLACK_ON_GREY = 0x70
PALETTE = tuple(
    tuple(bytes.fromhex(colour))
    for colour in (
        *("000000", "0000AA", "00AA00", "00AAAA", "AA0000", "AA00AA", "AA5500", "AAAAAA"),
        *("555555", "5555FF", "55FF55", "55FFFF", "FF5555", "FF55FF", "FFFF55", "FFFFFF"),
    )
)


class PcScreen:
    """Two bytearrays, changed a slice at a time."""

    def __init__(self) -> None:
        self.border = 0
        self.cursor: tuple[int, int] | None = None
        """The row and column at which the cursor shows, if it does."""
        self.set_columns(80)

    def set_columns(self, columns: int) -> None:
        self.columns = columns
        self.characters = bytearray(b" " * ROWS * columns)
        self.attributes = bytearray([GREY_ON_BLACK] * ROWS * columns)

    def put(self, row: int, column: int, text: bytes, attribute: int) -> None:
        start = row * self.columns + column
        end = start + len(text)
        self.characters[start:end] = text
        self.attributes[start:end] = attribute.to_bytes() * len(text)

    def clear(self, top: int, bottom: int, attribute: int) -> None:
        """Blank the rows from `top` to `bottom`, both included."""
        self.put(top, 0, b" " * (bottom - top + 1) * self.columns, attribute)

    def scroll_up(self, top: int, bottom: int, attribute: int) -> None:
        start, end = top * self.columns, bottom * self.columns
        for plane in (self.characters, self.attributes):
            plane[start:end] = plane[start + self.columns : end + self.columns]
        self.clear(bottom, bottom, attribute)

    def scroll_down(self, top: int, bottom: int, attribute: int) -> None:
        start, end = top * self.columns, bottom * self.columns
        for plane in (self.characters, self.attributes):
            plane[start + self.columns : end + self.columns] = plane[start:end]
        self.clear(top, top, attribute)

    def blank_attribute(self, attribute: int) -> int:
        """Cleared cells take the current background, but never the current foreground."""
        return attribute & _BACKGROUND | GREY_ON_BLACK

    def highlight_attribute(self, attribute: int) -> int:
        """What stands out against the current background, for the key row."""
        return GREY_ON_BLACK if attribute & _BACKGROUND else _BLACK_ON_GREY

    def snapshot(self) -> Screen:
        text, attributes = shown(self.characters), bytes(self.attributes)
        starts = range(0, len(text), self.columns)
        return Screen(
            tuple(text[start : start + self.columns].rstrip(" ") for start in starts),
            tuple(attributes[start : start + self.columns] for start in starts),
        )

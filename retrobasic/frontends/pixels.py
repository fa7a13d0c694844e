"""Drawing a machine's screen into pixels."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retrobasic.devices import pc_screen, ts_screen
from retrobasic.devices.fonts import drawn_font
from retrobasic.devices.pc_screen import BLACK, BLINK, WHITE, PcScreen
from retrobasic.devices.ts_screen import TsScreen

Pixels = NDArray[np.uint8]
"""Indexed by row, column and then red, green or blue."""

_PALETTE = np.array(pc_screen.PALETTE, np.uint8)
_NO_SIGNAL_GREY = 0x55
_CURSOR_LINES = slice(13, 15)
_JOINING_GLYPHS = slice(0xC0, 0xE0)
# A VGA card blinks the cursor every 16 frames and text every 32, at 70 frames a second.
_CURSOR_PERIOD, _TEXT_PERIOD = 16 / 70, 32 / 70


class PcPicture(NamedTuple):
    """All that decides how the PC's screen looks, so equal pictures need not be drawn again."""

    columns: int
    characters: bytes
    attributes: bytes
    border: int
    cursor: tuple[int, int] | None
    blinked_off: bool

    def draw(self) -> Pixels:
        attributes = np.frombuffer(self.attributes, np.uint8).reshape(-1, self.columns)
        ink = _pc_glyphs()[np.frombuffer(self.characters, np.uint8).reshape(-1, self.columns)]
        if self.blinked_off:
            ink[attributes >= BLINK] = False
        if self.cursor:
            ink[self.cursor][_CURSOR_LINES] = True
        cell_attributes = attributes[:, :, None, None]
        return _tiled(np.where(ink, cell_attributes & 0x0F, cell_attributes >> 4 & 7))

    def draw_framed(self) -> Pixels:
        return _framed(self.draw(), self.border, share=0.035)


class TsPicture(NamedTuple):
    cells: bytes
    font: bytes
    columns: int = ts_screen.COLUMNS
    blanked: bool = False

    def draw(self) -> Pixels:
        codes = np.frombuffer(self.cells, np.uint8).reshape(-1, self.columns)
        ink = _glyphs(self.font, height=8)[codes % 64] ^ (codes >= 128)[:, :, None, None]
        return _tiled(np.where(ink, BLACK, WHITE))

    def draw_framed(self) -> Pixels:
        framed = _framed(self.draw(), WHITE, share=0.125)
        return np.full_like(framed, _NO_SIGNAL_GREY) if self.blanked else framed


Picture = PcPicture | TsPicture


def picture_of(screen: PcScreen | TsScreen, seconds: float | None = None) -> Picture:
    """The screen at a moment of the host's time, or without one, steady and with no cursor."""
    if isinstance(screen, TsScreen):
        return TsPicture(
            screen.cells(), screen.font, blanked=screen.blanked and seconds is not None
        )
    cursor_on = seconds is not None and seconds % _CURSOR_PERIOD < _CURSOR_PERIOD / 2
    text_off = seconds is not None and seconds % _TEXT_PERIOD >= _TEXT_PERIOD / 2
    return PcPicture(
        screen.columns,
        bytes(screen.characters),
        bytes(screen.attributes),
        screen.border,
        screen.cursor if cursor_on else None,
        text_off and not screen.attributes.isascii(),
    )


def draw_text(lines: list[str], attribute: int) -> Pixels:
    """Our own messages, in the PC's font."""
    columns = max(map(len, lines))
    text = "".join(line.ljust(columns) for line in lines).encode("cp437", "replace")
    return PcPicture(columns, text, bytes([attribute]) * len(text), 0, None, False).draw()


@cache
def _glyphs(font: bytes, height: int) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(font, np.uint8)).reshape(-1, height, 8).astype(bool)


@cache
def _pc_glyphs() -> NDArray[np.bool_]:
    """Cells are nine wide. The ninth column is blank, except where box lines must join."""
    glyphs = np.pad(_glyphs(drawn_font("pc-8x16"), height=16), [(0, 0), (0, 0), (0, 1)])
    glyphs[_JOINING_GLYPHS, :, 8] = glyphs[_JOINING_GLYPHS, :, 7]
    return glyphs


def _tiled(cells: NDArray[np.integer]) -> Pixels:
    rows, columns, height, width = cells.shape
    return _PALETTE.take(cells.swapaxes(1, 2).reshape(rows * height, columns * width), axis=0)


def _framed(pixels: Pixels, colour: int, share: float) -> Pixels:
    height, width, _ = pixels.shape
    top, left = round(height * share), round(width * share)
    framed = np.full((height + 2 * top, width + 2 * left, 3), _PALETTE[colour], np.uint8)
    framed[top:-top, left:-left] = pixels
    return framed

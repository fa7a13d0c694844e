"""Fonts, as one byte for each row of each glyph: our own drawings, or a user's ZX81 ROM."""

from functools import cache
from pathlib import Path

from retrobasic.errors import RetrobasicError
from retrobasic.files import read_bytes
from retrobasic.resources import FONTS

ROM_SIZE = 8192
FONT_IN_ROM = slice(7680, ROM_SIZE)

_AS_BITS = str.maketrans(".#", "01")


@cache
def drawn_font(name: str) -> bytes:
    """A font from `roms_stub`, whose README gives the format."""
    rows = bytearray()
    for band in (FONTS / f"{name}.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        if not band.startswith(";"):
            _caption, *lines = band.splitlines()
            for glyph in zip(*map(str.split, lines), strict=True):
                rows.extend(int(row.translate(_AS_BITS), 2) for row in glyph)
    return bytes(rows)


def read_rom(path: Path) -> bytes:
    """Some dumps hold the ROM twice over, as the machine's addresses do."""
    rom = read_bytes(path, "ROM")
    if len(rom) not in (ROM_SIZE, 2 * ROM_SIZE):
        raise RetrobasicError(f"{path} is not a ZX81 ROM: it has {len(rom)} bytes, not {ROM_SIZE}")
    return rom[:ROM_SIZE]

"""The text screen, and the bell."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.devices.pc_screen import BLINK, ROWS
from retrobasic.engine.ending import NotEmulated
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.keywords.printing import printer_width
from retrobasic.gwbasic.numbers import integer
from retrobasic.gwbasic.numbers.binary import Number
from retrobasic.gwbasic.vocabulary import ANY, BYTE, INTEGER, command, function

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic

_BLINKING_COLOURS = 16


@command("CLS", BYTE)
def cls(machine: GwBasic, part: int = 0) -> None:
    """Clear the text. CLS 1 clears only graphics."""
    require(part <= 2)
    if part != 1:
        machine.console.clear()


@command("COLOR", BYTE, BYTE, BYTE)
def color(
    machine: GwBasic, ink: int | None = None, paper: int | None = None, border: int | None = None
) -> None:
    """Set the foreground (from 16 it blinks), the background and the border."""
    if ink is None and paper is None and border is None:
        raise BasicError(Code.MISSING_OPERAND)
    require((ink or 0) < 2 * _BLINKING_COLOURS and (paper or 0) < 16 and (border or 0) < 16)
    console = machine.console
    if ink is not None:
        blink = BLINK if ink >= _BLINKING_COLOURS else 0
        console.attribute = blink | console.attribute & 0x70 | ink & 0x0F
    if paper is not None:
        console.attribute = console.attribute & 0x8F | (paper & 7) << 4
    if border is not None:
        machine.screen.border = border


@command("LOCATE", BYTE, BYTE, BYTE, BYTE, BYTE)
def locate(
    machine: GwBasic,
    row: int | None = None,
    column: int | None = None,
    visible: int = 0,
    first_line: int = 0,
    last_line: int = 0,
) -> None:
    """Move the cursor. Its shape and its showing are accepted but have no effect."""
    console = machine.console
    row = console.row if row is None else row - 1
    column = console.column if column is None else column - 1
    lowest = console.bottom if console.has_view or console.key_labels else ROWS - 1
    require(console.top <= row <= lowest and 0 <= column < console.width)
    require(first_line < 32 and last_line < 32)
    console.move_to(row, column)


@command("WIDTH", ANY, BYTE)
def width(machine: GwBasic, first: Number | bytes, second: int | None = None) -> None:
    """Give the screen 40 or 80 columns, or set the width of the device that is named first."""
    if isinstance(first, bytes):
        if first.upper() != b"LPT1:" or second is None:
            raise NotEmulated("the WIDTH of that device")
        printer_width(machine, second)
        return
    columns = integer.byte(first)
    require(columns in (40, 80))
    if columns != machine.console.width:
        machine.screen.set_columns(columns)
        machine.console.reset()


@command("SCREEN", BYTE, BYTE, BYTE, BYTE)
def screen(mode: int = 0, colour: int = 0, active_page: int = 0, shown_page: int = 0) -> None:
    """Choose the text mode, which is the only one."""
    if mode or active_page or shown_page:
        raise NotEmulated("a graphics mode or a second page")


@function("SCREEN", BYTE, BYTE, BYTE, gives=INTEGER)
def screen_cell(machine: GwBasic, row: int, column: int, attribute: int = 0) -> int:
    """The code of the character in a cell, or its colours if a third argument is not zero."""
    display = machine.screen
    require(row <= ROWS and column <= display.columns and (row or column))
    cell = max(row - 1, 0) * display.columns + max(column - 1, 0)
    return (display.attributes if attribute else display.characters)[cell]


@function("POS", ANY, gives=INTEGER)
def pos(machine: GwBasic, ignored: object) -> int:
    """The cursor's column, from 1."""
    return machine.console.column + 1


@function("CSRLIN", gives=INTEGER)
def csrlin(machine: GwBasic) -> int:
    """The cursor's row, from 1."""
    return machine.console.row + 1


@command("BEEP")
def beep(machine: GwBasic) -> None:
    """Sound the speaker for a quarter of a second."""
    machine.console.beep()

"""PRINT's rules, on the screen and on the printer."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from retrobasic.devices.printer import Printer
from retrobasic.devices.transcript import Transcript
from retrobasic.devices.ts_characters import CODES, INVERSE, SPELLINGS, encoded, plain, spelled
from retrobasic.devices.ts_screen import COLUMNS, ROWS, TsScreen
from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.numbers.decimal import format_number
from retrobasic.ts1000.program import Line
from retrobasic.ts1000.tokens import (
    KEYWORDS,
    NEWLINE,
    QUOTE_IMAGE,
    QUOTES,
    TOKENS,
    without_hidden_numbers,
)

LOWER_ROWS = 2
"""The rows at the bottom that are kept for typing and reports, unless a POKE says otherwise."""

_SPACE = encoded(" ")
_SHOWN = bytes(SPELLINGS)
_SECOND_ZONE = 16
_CURRENT_LINE_MARK = bytes([CODES[">"] + INVERSE])


class Expander:
    """Spells out keywords, with the spaces that the machine puts round them."""

    def __init__(self) -> None:
        self.spaced = True
        """Whether a keyword may do without its leading space."""

    def expand(self, codes: bytes) -> bytes:
        if codes.translate(None, _SHOWN):
            return b"".join(map(self._expand_one, codes))
        self.spaced = self.spaced and not codes.strip(_SPACE)
        return codes

    def _expand_one(self, code: int) -> bytes:
        if code in SPELLINGS:
            return self.expand(bytes([code]))
        word = KEYWORDS.get(code, '"' if code == QUOTE_IMAGE else "?")
        is_word = word[0].isalpha() and code > QUOTE_IMAGE
        before = " " if is_word and code >= TOKENS["OR"] and not self.spaced else ""
        self.spaced = is_word
        return encoded(before + word + (" " if is_word else ""))


class Output(Expander, ABC):
    """What PRINT and LPRINT share. After a full row, the column waits at 32."""

    def __init__(self) -> None:
        self.spaced = False
        self.column = 0

    def write(self, codes: bytes) -> None:
        self._put(self.expand(codes))

    def write_number(self, number: float) -> None:
        self.write(encoded(format_number(number)))

    def comma(self) -> None:
        self.write(_SPACE)
        self._advance_to(_SECOND_ZONE if self.column <= _SECOND_ZONE else COLUMNS)
        self.spaced = True

    def tab(self, column: int) -> None:
        column %= COLUMNS
        if column < self.column:
            self._next_row()
        self._advance_to(column)
        self.spaced = True

    def at(self, row: int, column: int) -> None:
        if row < ROWS:
            self.check_row(row)
        if row >= ROWS or column >= COLUMNS:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self._move_to(row, column)

    def newline(self) -> None:
        self._next_row()
        self.spaced = True

    def list_line(self, line: Line, is_current: bool) -> None:
        self.write(line.listed_number + (_CURRENT_LINE_MARK if is_current else _SPACE))
        self.spaced = True
        # A newline within a REM ends the listing of that line.
        self.write(
            without_hidden_numbers(line.codes).partition(bytes([NEWLINE]))[0].replace(*QUOTES)
        )
        self.newline()

    @abstractmethod
    def check_row(self, row: int) -> None:
        """Report 5 if the row is closed to PRINT."""

    @abstractmethod
    def _put(self, cells: bytes) -> None: ...

    @abstractmethod
    def _next_row(self) -> None: ...

    @abstractmethod
    def _advance_to(self, column: int) -> None: ...

    @abstractmethod
    def _move_to(self, row: int, column: int) -> None: ...


class Console(Output):
    """The upper part of the screen, where PRINT writes. Nothing scrolls by itself."""

    def __init__(
        self, screen: TsScreen, transcript: Transcript, make_room: Callable[[int], None]
    ) -> None:
        super().__init__()
        self.screen = screen
        self.row = 0
        self.lower_rows = LOWER_ROWS
        """How many rows at the bottom are closed to PRINT: the system variable DF_SZ."""
        self._transcript = transcript
        self._make_room = make_room

    def clear(self) -> None:
        self.screen.clear()
        self.row = self.column = 0
        self._transcript.fresh_line()

    def resume(self) -> None:
        """What ENTER does, after a command or an answer, before the program goes on."""
        self.lower_rows = LOWER_ROWS
        self.spaced = False

    def scroll(self) -> None:
        self.row, self.column = max(ROWS - 1 - self.lower_rows, 0), 0
        self.screen.scroll_up(self.row)
        self._transcript.fresh_line()

    def _put(self, cells: bytes) -> None:
        while cells:
            if self.column >= COLUMNS:
                self.row, self.column = self.row + 1, 0
            self._check_position()
            # A short row grows a cell at a time, so what fits in memory is printed before report 4.
            room = max(len(self.screen.rows[self.row]) - self.column, 1)
            fitting, cells = cells[:room], cells[room:]
            self._store(fitting)
            self.column += len(fitting)
            self._transcript.write(plain(fitting))

    def _next_row(self) -> None:
        self._check_position()
        self.row, self.column = self.row + 1, 0
        self._transcript.write("\n")

    def _advance_to(self, column: int) -> None:
        self._move_to(self.row, column)

    def _move_to(self, row: int, column: int) -> None:
        self.check_row(row)
        self._transcript.jump(row - self.row, column - self.column)
        self.row, self.column = row, column
        if column < COLUMNS:  # the ROM does not fill out a row that is being left
            self._store(b"")

    def _store(self, cells: bytes) -> None:
        if (growth := self.column + len(cells) - len(self.screen.rows[self.row])) > 0:
            self._make_room(growth)
        self.screen.put(self.row, self.column, cells)

    def plot(self, row: int, column: int, change: Callable[[int], int]) -> None:
        """Change one cell. The print position is left just after it, as if it had been printed."""
        self.check_row(row)
        self.row, self.column = row, column
        (old,) = self.screen.rows[row][column : column + 1] or _SPACE
        self._store(self.expand(bytes([change(old)])))
        self.column += 1

    def check_row(self, row: int) -> None:
        if row >= ROWS - self.lower_rows:
            raise BasicError(Code.SCREEN_FULL)

    def _check_position(self) -> None:
        """Only the start of the first closed row stops PRINT, so a POKE can let it past."""
        if self.row >= ROWS or (self.row, self.column) == (ROWS - self.lower_rows, 0):
            raise BasicError(Code.SCREEN_FULL)


class LinePrinter(Output):
    """Builds a row of 32 characters, and sends it spelled as a listing would be, in UTF-8."""

    def __init__(self, printer: Printer, console: Console) -> None:
        super().__init__()
        self.cells = bytearray(COLUMNS)
        self._printer = printer
        self._console = console

    def write_number(self, number: float) -> None:
        """The ROM loses its `0` while it prints the leading zeros, so .0001 comes out as .0XY1."""
        text = format_number(number)
        zeros = range(0)
        if text.lstrip("-").startswith(".00"):
            zeros = range(text.index(".") + 2, len(text) - len(text.lstrip("-.0")))
        for position, code in enumerate(encoded(text)):
            self.write(bytes([60 + self.column - 1 if position in zeros else code]))

    def send(self, row: bytes | bytearray) -> None:
        """Print a whole row. Any row that was being built is lost."""
        self._printer.write(f"{spelled(row)}\n".encode())
        self.cells[:] = bytes(COLUMNS)
        self.column = 0

    def finish(self) -> None:
        if self.column or any(self.cells):
            self._next_row()

    def check_row(self, row: int) -> None:
        """AT's row means nothing on paper, but the ROM tests it all the same."""
        self._console.check_row(row)

    def _put(self, cells: bytes) -> None:
        for code in cells:
            if self.column >= COLUMNS:
                self._next_row()
            self.cells[self.column] = code
            self.column += 1

    def _next_row(self) -> None:
        self.send(self.cells)

    def _advance_to(self, column: int) -> None:
        self.column = column

    def _move_to(self, row: int, column: int) -> None:
        self.column = column

"""Typing on the bottom rows of the screen."""

from retrobasic.devices import keys
from retrobasic.devices.keyboard import Keyboard
from retrobasic.devices.ts_characters import CODES, INVERSE
from retrobasic.devices.ts_screen import COLUMNS, ROWS, TsScreen
from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.output import Expander
from retrobasic.ts1000.tokens import NEWLINE

_L_CURSOR = bytes([CODES["L"] + INVERSE])
_SYNTAX_MARKER = bytes([CODES["S"] + INVERSE])
_LONGEST = COLUMNS * (ROWS - 2)


def key_code(key: keys.Key) -> int | None:
    """The character that a PC key gives, if the machine has it."""
    return NEWLINE if key == keys.ENTER else CODES.get(key.upper())


class Editor:
    """One line being typed. It grows upward, with a blank row above it."""

    def __init__(self, screen: TsScreen, keyboard: Keyboard, text: bytes, cursor: int) -> None:
        self.text = bytearray(text)
        self._cursor = cursor
        self._screen = screen
        self._keyboard = keyboard
        self._top = ROWS - 2

    def take_line(self, *, refused: bool = False) -> bytes:
        """Edit until ENTER. A line that was refused carries the syntax marker until a key."""
        self._show(_SYNTAX_MARKER if refused else b"")
        while (key := self._keyboard.wait()) != keys.ENTER:
            self._edit(key)
            self._show()
        return bytes(self.text)

    def close(self) -> None:
        self._screen.clear(self._top)

    def _edit(self, key: keys.Key) -> None:
        cursor = self._cursor
        if key == keys.LEFT:
            self._cursor = max(cursor - 1, 0)
        elif key == keys.RIGHT:
            self._cursor = min(cursor + 1, len(self.text))
        elif key == keys.BACKSPACE and cursor:
            self._cursor -= 1
            del self.text[self._cursor]
        elif key == keys.DELETE:
            del self.text[cursor : cursor + 1]
        elif (code := key_code(key)) is not None:
            self.text.insert(cursor, code)
            self._cursor += 1

    def _show(self, marker: bytes = b"") -> None:
        before, after = bytes(self.text[: self._cursor]), bytes(self.text[self._cursor :])
        cells = Expander().expand(before + _L_CURSOR + after + marker)
        if len(cells) > _LONGEST:
            raise BasicError(Code.SCREEN_FULL)
        rows = [cells[start : start + COLUMNS] for start in range(0, len(cells), COLUMNS)]
        self._top = min(self._top, ROWS - 1 - len(rows))
        self._screen.clear(self._top)
        for row, row_cells in enumerate(rows, self._top + 1):
            self._screen.put(row, 0, row_cells)

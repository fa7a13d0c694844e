"""Typing a line at the cursor, with the PC's editing keys."""

from retrobasic.devices import keys
from retrobasic.devices.host import Break
from retrobasic.devices.pc_characters import shown
from retrobasic.devices.transcript import Transcript
from retrobasic.gwbasic.console import Console
from retrobasic.gwbasic.keys import Keys, encoded

_LONGEST = 254


class Editor:
    """One line being typed. Typing overwrites, until Ins is pressed."""

    def __init__(self, console: Console, keyboard: Keys, transcript: Transcript) -> None:
        self._console = console
        self._keyboard = keyboard
        self._transcript = transcript
        self._text = b""
        self._cursor = 0
        self._inserting = False

    def take_line(self) -> bytes:
        """Edit until ENTER, and leave the cursor at the end of the text."""
        try:
            while (key := self._next_key()) != keys.ENTER:
                self._edit(key)
        finally:
            self._transcript.write(shown(self._text))
        self._console.screen.cursor = None
        self._change(self._text, len(self._text))
        return self._text

    def _next_key(self) -> keys.Key:
        self._console.screen.cursor = (self._console.row, self._console.column)
        key = self._keyboard.wait()
        if key == keys.CTRL_C:
            raise Break
        return key

    def _edit(self, key: keys.Key) -> None:
        text, cursor = self._text, self._cursor
        moves = {keys.LEFT: cursor - 1, keys.RIGHT: cursor + 1, keys.HOME: 0, keys.END: len(text)}
        if key in moves:
            self._change(text, min(max(moves[key], 0), len(text)))
        elif key == keys.BACKSPACE and cursor:
            self._change(text[: cursor - 1] + text[cursor:], cursor - 1)
        elif key == keys.DELETE:
            self._change(text[:cursor] + text[cursor + 1 :], cursor)
        elif key == keys.CTRL_END:
            self._change(text[:cursor], cursor)
        elif key == keys.ESCAPE:
            self._change(b"", 0)
        elif key == keys.INSERT:
            self._inserting = not self._inserting
        elif key == keys.TAB:
            self._type(b" " * (8 - self._console.column % 8))
        elif key >= " ":
            self._type(encoded(key))

    def _type(self, typed: bytes) -> None:
        end = self._cursor + len(typed)
        rest = self._text[self._cursor if self._inserting else end :]
        if end + len(rest) <= _LONGEST:
            self._change(self._text[: self._cursor] + typed + rest, end)

    def _change(self, text: bytes, cursor: int) -> None:
        first = min(cursor, self._cursor)
        cells = text.ljust(len(self._text))
        self._step_back(self._cursor - first)
        self._console.show(cells[first:])
        self._step_back(len(cells) - cursor)
        self._text, self._cursor = text, cursor

    def _step_back(self, cells: int) -> None:
        console = self._console
        position = max(console.row * console.width + console.column - cells, 0)
        console.row, console.column = divmod(position, console.width)

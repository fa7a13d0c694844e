"""PRINT's rules for zones, tabs and wrapping, and the files and printer that follow them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from retrobasic.gwbasic.numbers.binary import Number
from retrobasic.gwbasic.numbers.decimal import format_number

UNLIMITED = 255
"""The WIDTH at which a line never wraps."""
_ZONE = 14
_CONTROL_CODES = bytes(range(32))
_CONTROL_CODE = re.compile(rb"[\0-\x1f]")


class Output(ABC):
    """Anything that PRINT can write to. Columns count from 0."""

    column = 0
    width = 80

    @abstractmethod
    def write(self, text: bytes) -> None: ...

    @abstractmethod
    def newline(self) -> None: ...

    def fresh_line(self) -> None:
        if self.column:
            self.newline()

    def text(self, text: bytes) -> None:
        """An item that would not fit on the rest of the line starts a new one."""
        if self.column + len(text) > self.width != UNLIMITED:
            self.fresh_line()
        self.write(text)

    def number(self, number: Number) -> None:
        self.text(format_number(number) + b" ")

    def zone(self) -> None:
        if self.width != UNLIMITED and self.column >= (self.width // _ZONE - 1) * _ZONE:
            self.newline()
        else:
            self.write(b" " * (_ZONE - self.column % _ZONE))

    def tab(self, position: int) -> None:
        column = self._within_width(position - 1)
        if column < self.column:
            self.newline()
        self.write(b" " * (column - self.column))

    def spaces(self, count: int) -> None:
        self.write(b" " * self._within_width(count))

    def _within_width(self, count: int) -> int:
        return max(count, 0) if self.width == UNLIMITED else max(count, 0) % self.width


class LineOutput(Output):
    """A file. Only printable characters count towards a line's length."""

    def __init__(self, send: Callable[[bytes], object], width: int) -> None:
        self.width = width
        self._send = send

    def write(self, text: bytes) -> None:
        self._send(text)
        _, line_end, rest = text.rpartition(b"\r")
        self.column = (0 if line_end else self.column) + len(rest.translate(None, _CONTROL_CODES))

    def newline(self) -> None:
        self.write(b"\r\n")


class LinePrinter(Output):
    """LPT1. A full line is ended at once, so a PRINT that then ends leaves a blank one."""

    def __init__(self, send: Callable[[bytes], object], width: int = 80) -> None:
        self.width = width
        self._send = send

    def write(self, text: bytes) -> None:
        self.write_within(self.width, text)

    def write_within(self, width: int, text: bytes) -> None:
        if self.column + len(text) < width and not _CONTROL_CODE.search(text):
            self.column += len(text)
            self._send(text)
            return
        sent = bytearray()
        for code in text:
            if code != ord("\r"):
                sent.append(code)
            if code >= ord(" "):
                self.column += 1
            elif code == ord("\b"):
                self.column = max(self.column - 1, 0)
            if code == ord("\r") or self.column >= width != UNLIMITED:
                sent += b"\r\n"
                self.column = 0
        self._send(bytes(sent))

    def newline(self) -> None:
        self.column = 0
        self._send(b"\r\n")


class PrinterFile(Output):
    """LPT1 under a file number. It has a width of its own, but there is only one print head."""

    def __init__(self, printer: LinePrinter) -> None:
        self.width = printer.width
        self._printer = printer

    @property
    def column(self) -> int:  # type: ignore[override]
        return self._printer.column

    def write(self, text: bytes) -> None:
        self._printer.write_within(self.width, text)

    def newline(self) -> None:
        self._printer.newline()

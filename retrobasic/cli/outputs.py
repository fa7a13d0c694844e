"""The files that a run writes."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from retrobasic.cli.messages import note
from retrobasic.errors import RetrobasicError, explained

_DEFAULT_PRINTER = Path("printer.txt")


class OutputFile:
    """Written as the run goes, with nothing held back, so that a crash loses nothing."""

    def __init__(self, path: Path, what: str) -> None:
        self.path = path
        self.what = what
        self._appending: BinaryIO | None = None

    def check(self) -> None:
        """Fail now rather than after the game, and leave no trace."""
        existed = os.path.lexists(self.path)
        self.append(b"")
        self.close()
        if not existed:
            self.path.unlink()

    def append(self, data: bytes) -> None:
        with explained(f"write the {self.what} {self.path}"):
            self._appending = self._appending or self.path.open("ab")
            self._appending.write(data)
            self._appending.flush()

    def replace(self, data: bytes) -> None:
        with explained(f"write the {self.what} {self.path}"):
            self.path.write_bytes(data)

    def close(self) -> None:
        file, self._appending = self._appending, None
        if file:
            with suppress(OSError):  # `append` has reported whatever could not be flushed
                file.close()


class DefaultPrinter(OutputFile):
    """Made, and mentioned, only if the program prints."""

    def __init__(self) -> None:
        super().__init__(_DEFAULT_PRINTER, "printer file")
        self._mentioned = False

    def check(self) -> None:
        pass

    def append(self, data: bytes) -> None:
        super().append(data)
        if not self._mentioned:
            self._mentioned = True
            note(f"the printout is being added to {self.path}; --printer chooses another file")


def check_outputs(outputs: list[OutputFile], inputs: Iterable[Path | None]) -> None:
    """Each must be writable, and be neither an input nor another output."""
    read = {os.path.realpath(path) for path in inputs if path}
    for output in outputs:
        if os.path.realpath(output.path) in read and output.path.is_file():
            raise RetrobasicError(f"the {output.what} {output.path} is also an input of this run")
    for first, second in combinations(outputs, 2):
        same = os.path.realpath(first.path) == os.path.realpath(second.path)
        if same and first.what != second.what and not first.path.is_char_device():
            raise RetrobasicError(f"{first.path} cannot be both {first.what} and {second.what}")
    for output in outputs:
        output.check()

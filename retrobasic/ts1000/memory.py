"""The 16K of RAM: how much of it is in use."""

from typing import TYPE_CHECKING

from retrobasic.devices.ts_screen import ROWS
from retrobasic.ts1000.errors import BasicError, Code

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000

PROGRAM_START = 16509
RAM_TOP = 32768
_KEPT_FREE = 36
_STACKS = 50  # the calculator's and the processor's, in a typical statement
_GOSUB_SIZE = 2


class Memory:
    def __init__(self, machine: "Ts1000") -> None:
        self._machine = machine

    def make_room(self, size: int) -> None:
        """Report 4 unless `size` more bytes would fit."""
        machine = self._machine
        display_file = 1 + ROWS + sum(map(len, machine.screen.rows))
        used = len(machine.program.data) + display_file + machine.variables.size + 1
        stacks = _STACKS + _GOSUB_SIZE * len(machine.return_lines)
        if PROGRAM_START + used + size + _KEPT_FREE > RAM_TOP - stacks:
            raise BasicError(Code.OUT_OF_MEMORY)

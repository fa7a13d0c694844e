"""The Timex/Sinclair 1000: its devices, its state and its reports."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from retrobasic.devices.host import Break
from retrobasic.devices.peripherals import Peripherals
from retrobasic.devices.ts_characters import encoded, spelled_in_full
from retrobasic.devices.ts_screen import ROWS, TsScreen
from retrobasic.engine.ending import Ending, Halt, MachineError, Outcome
from retrobasic.engine.loop import Step
from retrobasic.engine.machine import Machine
from retrobasic.ts1000 import keywords as keywords  # importing them defines them
from retrobasic.ts1000 import timing
from retrobasic.ts1000.compiler import compile_line
from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.generator import Generator
from retrobasic.ts1000.memory import Memory
from retrobasic.ts1000.output import Console, LinePrinter, Output
from retrobasic.ts1000.program import Program
from retrobasic.ts1000.variables import Array, Variables

FRAMES_PER_SECOND = 60
_FRAMES_TOP_BIT = 0x8000
_ENDINGS = {
    Code.FINISHED: Ending.FINISHED,
    Code.STOPPED: Ending.FINISHED,
    Code.BREAK: Ending.BREAK,
}

_program = lru_cache(8)(Program)


class Ts1000(Machine):
    screen: TsScreen

    def __init__(self, devices: Peripherals, seed: int | None, max_steps: int | None) -> None:
        super().__init__(devices, seed, max_steps)
        self.screen = TsScreen(devices.rom)
        self.console = Console(self.screen, devices.transcript)
        self.printer = LinePrinter(devices.printer)
        self.output: Output = self.console
        """Where PRINT's items go: the printer during an LPRINT."""
        self.generator = Generator(seed or 0)
        self.memory = Memory(self)
        self.variables = Variables(self.memory.make_room)
        self.program = Program()
        self.return_lines: list[int] = []
        self.line = 0
        self.slowdown = timing.SLOWDOWN
        # Unseeded, FRAMES stands for however long the machine has been on.
        self._first_frame = seed if seed is not None else self._frames_today()

    def _frames_today(self) -> int:
        now = self.devices.clock.now()
        since_midnight = now - now.replace(hour=0, minute=0, second=0, microsecond=0)
        return int(since_midnight.total_seconds() * FRAMES_PER_SECOND)

    @property
    def frames(self) -> int:
        """The system variable FRAMES, which counts down with its top bit set."""
        shown = int(self.devices.clock.elapsed * FRAMES_PER_SECOND)
        return (self._first_frame - shown) % _FRAMES_TOP_BIT | _FRAMES_TOP_BIT

    def work(self, fast_seconds: float) -> None:
        """Count time that the real machine would take."""
        self.devices.clock.elapsed += fast_seconds * self.slowdown

    def load(self, program: bytes) -> None:
        self.program = _program(program)
        self.loop.resize(len(self.program.lines) + 1)

    def start(self, goto: int | None) -> None:
        self.loop.run(self.program.index_from(goto or 0), self.variables)

    def link(self, index: int) -> Step:
        if index == len(self.program.lines):
            raise Halt
        self.line, codes, _ = self.program.lines[index]
        return compile_line(index, self.line, codes)

    def line_at(self, index: int) -> int:
        lines = self.program.lines
        return lines[index].number if index < len(lines) else self.line

    def conclude(self, reason: Halt | Break | MachineError) -> Outcome:
        if isinstance(reason, Break):
            self.line = self.line_at(self.loop.index)
            reason = BasicError(Code.BREAK)
        code = reason.code if isinstance(reason, BasicError) else Code.FINISHED
        report = f"{code.value:X}/{self.line}"
        self.printer.finish()
        self.output = self.console
        self.screen.put(ROWS - 1, 0, encoded(report))
        self.devices.transcript.fresh_line()
        self.devices.transcript.write(report)
        return Outcome(_ENDINGS.get(code, Ending.ERROR), report)

    def export_variables(self) -> dict[str, Any]:
        return {name: _exported(value) for name, value in self.variables.items()}


def _exported(value: float | bytearray | Array) -> Any:
    if isinstance(value, bytearray):
        return spelled_in_full(value)
    if not isinstance(value, Array):
        return value
    if isinstance(value.cells, list):
        return _nested(value.cells, value.sizes)
    *sizes, length = value.sizes
    starts = range(0, len(value.cells), length)
    return _nested(
        [spelled_in_full(value.cells[start : start + length]) for start in starts], sizes
    )


def _nested(cells: Sequence[Any], sizes: Sequence[int]) -> Any:
    """An array's cells as lists within lists. The last subscript runs fastest."""
    if not sizes:
        return cells[0]
    stride = len(cells) // sizes[0]
    return [_nested(cells[n * stride : (n + 1) * stride], sizes[1:]) for n in range(sizes[0])]

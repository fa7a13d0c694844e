"""The PC running GW-BASIC: its devices, its state and its messages."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from retrobasic.devices.host import Break
from retrobasic.devices.pc_screen import PcScreen
from retrobasic.devices.peripherals import Peripherals
from retrobasic.engine.ending import Ending, Halt, MachineError, NotEmulated, Outcome
from retrobasic.engine.loop import Step
from retrobasic.engine.machine import Machine, Reason
from retrobasic.gwbasic import keywords as keywords  # importing them defines them
from retrobasic.gwbasic.arrays import Array
from retrobasic.gwbasic.compiler import Compilation
from retrobasic.gwbasic.console import Console
from retrobasic.gwbasic.errors import BasicError, Code, Stopped
from retrobasic.gwbasic.generator import Generator
from retrobasic.gwbasic.graphics.canvas import Canvas
from retrobasic.gwbasic.keys import Keys
from retrobasic.gwbasic.keywords.data import data_from
from retrobasic.gwbasic.numbers.double import Double
from retrobasic.gwbasic.output import LinePrinter
from retrobasic.gwbasic.program import DIRECT, LARGEST, Program, assemble
from retrobasic.gwbasic.stack import Stack
from retrobasic.gwbasic.tokens import tokenise
from retrobasic.gwbasic.trapping import ErrorTrap
from retrobasic.gwbasic.user_functions import UserFunctions
from retrobasic.gwbasic.variables import Variables

_STATEMENT_SECONDS = 0.001


@lru_cache(8)
def _compilation(program: bytes) -> Compilation:
    return Compilation(Program(program))


class GwBasic(Machine):
    screen: PcScreen

    def __init__(self, devices: Peripherals, seed: int | None, max_steps: int | None) -> None:
        super().__init__(devices, seed, max_steps)
        self.screen = PcScreen()
        self.console = Console(self.screen, devices)
        self.graphics = Canvas(self.screen, devices.host)
        self.printer = LinePrinter(devices.printer)
        self.keys = Keys(devices.keyboard, attended=devices.host.live)
        self.generator = Generator(seed)
        self.stack = Stack()
        devices.clock.running_time = lambda: self.loop.steps * _STATEMENT_SECONDS
        self.console.show_key_row(self.keys.labels())
        self.load(assemble({}))

    def load(self, program: bytes) -> None:
        self._compilation = _compilation(program)
        self.program = self._compilation.program
        self.variables = Variables(self._compilation.slots, room=LARGEST - len(program))
        self.loop.resize(len(self.program.statements) + 1)
        self.clear()

    def clear(self) -> None:
        """Forget all that a run has done, as RUN and CLEAR do."""
        self.variables.clear()
        self.functions = UserFunctions(self, self.variables.values)
        self.stack = Stack(self.stack.size)
        self.trap = ErrorTrap()
        self.data = data_from(self.program, 0)
        self.generator.reset()
        self.graphics.reset()
        self.loop.unlink()

    def start(self, goto: int | None) -> None:
        if goto is not None and goto not in self.program.line_starts:
            raise BasicError(Code.UNDEFINED_LINE_NUMBER, line=DIRECT)
        self.loop.run(0 if goto is None else self.program.index_of(goto), self.variables.values)

    def prompt(self) -> Callable[[], None]:
        while True:
            self.keys.wait()

    def link(self, index: int) -> Step:
        if index == len(self.program.statements):
            if self.trap.failed is not None:
                raise BasicError(Code.NO_RESUME)
            raise Halt
        step, assigned = self._compilation.statement(index, self.variables.implied_marks)
        self.variables.prepare(assigned)
        return step

    def line_at(self, index: int) -> int:
        statements = self.program.statements
        return statements[min(index, len(statements) - 1)].line if statements else DIRECT

    def value_named(self, name: bytes) -> Any:
        """The variable or element that DRAW or PLAY names."""
        read = self._compilation.reader(tokenise(name), self.variables.implied_marks)
        self.variables.prepare([])
        return read(self, self.variables.values)

    def value_at(self, address: int) -> Any:
        raise NotEmulated("VARPTR$")

    def fault(self, code: Code) -> None:
        """Unless ON ERROR is set, an overflow or a division by zero is only mentioned."""
        if self.trap.handler is not None:
            raise BasicError(code)
        self.console.write(code.message.encode())
        self.console.newline()

    def recover(self, error: MachineError, index: int) -> int:
        assert isinstance(error, BasicError)
        trap = self.trap
        trap.code = error.code
        trap.line = self.line_at(index) if error.line is None else error.line
        if trap.handler is None or trap.failed is not None:
            raise error
        trap.failed = index
        return trap.handler

    def conclude(self, reason: Reason) -> Outcome:
        line = self.line_at(self.loop.index)
        if isinstance(reason, BasicError):
            ending, message = Ending.ERROR, reason.message
            line = line if reason.line is None else reason.line
        elif isinstance(reason, NotEmulated):
            ending, message = Ending.ERROR, ""
        else:
            ending = Ending.BREAK if isinstance(reason, Break) else Ending.FINISHED
            message = "Break" if isinstance(reason, Break | Stopped) else ""
        if message and line != DIRECT:
            message += f" in {line}"
        self.printer.fresh_line()
        self.screen.cursor = None
        if not self.switched_off:
            self.console.fresh_line()
            self.console.write(message.encode())
            self.console.fresh_line()
        return Outcome(ending, message)

    def export_variables(self) -> dict[str, Any]:
        names, values = self.variables.slots.names, self.variables.values
        return {names[slot]: _exported(values[slot]) for slot in self.variables.created}


def _exported(value: object) -> Any:
    if isinstance(value, Array):
        return _nested([_exported(cell) for cell in value.cells], value.sizes)
    if isinstance(value, bytes):
        return value.decode("cp437")
    return float(value) if isinstance(value, Double) else value


def _nested(cells: list[Any], sizes: Sequence[int]) -> Any:
    """Lists within lists, from cells whose first subscript runs fastest."""
    if not sizes:
        return cells[0]
    return [_nested(cells[first :: sizes[0]], sizes[1:]) for first in range(sizes[0])]

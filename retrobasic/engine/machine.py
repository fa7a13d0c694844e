"""What every machine can do, whichever BASIC it speaks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from retrobasic.devices.host import Break, LimitReached
from retrobasic.devices.keyboard import OutOfKeys
from retrobasic.devices.pc_screen import PcScreen
from retrobasic.devices.peripherals import Peripherals
from retrobasic.devices.ts_screen import TsScreen
from retrobasic.engine.ending import Ending, Halt, MachineError, NotEmulated, Outcome
from retrobasic.engine.loop import RunLoop, Step

Reason = Halt | Break | MachineError | NotEmulated
_FINAL = (Ending.WANTS_KEY, Ending.LIMIT)


class RandomSource(Protocol):
    def draw(self) -> float: ...


class KeyboardHelp(NamedTuple):
    lines: tuple[str, ...] = ()
    chart: tuple[bytes, ...] = ()
    """Rows of the machine's own characters."""


class Machine(ABC):
    """Wires a dialect to its devices, and turns whatever stops a program into an Outcome."""

    screen: PcScreen | TsScreen
    generator: RandomSource

    def __init__(self, devices: Peripherals, seed: int | None, max_steps: int | None) -> None:
        self.devices = devices
        self.loop = RunLoop(self, devices, max_steps)
        self.switched_off = False
        """Set when the program leaves BASIC, so that there is no prompt to go back to."""

    def run(self, goto: int | None = None) -> Outcome:
        """Run the loaded program as RUN would, or as GOTO would if a line is given."""
        return self.supervise(lambda: self.start(goto))

    def supervise(self, program: Callable[[], None]) -> Outcome:
        """Call a function that drives this machine, and end as the machine ends a program."""
        try:
            outcome = self._carry_out(program)
            self.devices.transcript.fresh_line()
            return outcome
        except OutOfKeys:
            ending = Ending.WANTS_KEY
        except LimitReached as limit:  # even a program's last message may pass a limit
            self.devices.host.announce(str(limit))
            ending = Ending.LIMIT
        finally:
            self.flush()
        self.devices.transcript.fresh_line()
        return Outcome(ending)

    def _carry_out(self, program: Callable[[], None]) -> Outcome:
        try:
            program()
        except (Halt, Break, MachineError) as reason:
            return self.conclude(reason)
        except NotEmulated as missing:
            line = self.line_at(self.loop.index)
            self.devices.host.announce(f"line {line}: {missing} is not emulated")
            return self.conclude(missing)
        return self.conclude(Halt())

    def converse(self, outcome: Outcome | None = None) -> Outcome:
        """Take commands at the prompt. `outcome` is that of the program before, if any."""
        outcome = outcome or Outcome(Ending.FINISHED)
        host = self.devices.host
        while not (self.switched_off or host.leaving or outcome.ending in _FINAL):
            try:
                command = self.prompt()
            except OutOfKeys:
                self.devices.transcript.fresh_line()
                return Outcome(Ending.FINISHED, outcome.message)
            except Break:
                continue
            except LimitReached as limit:
                host.announce(str(limit))
                return Outcome(Ending.LIMIT)
            outcome = self.supervise(command)
        return outcome

    def flush(self) -> None:
        """Write out whatever the program has left in open files."""

    def keyboard_help(self) -> KeyboardHelp:
        return KeyboardHelp()

    def recover(self, error: MachineError, index: int) -> int:
        """The statement that handles an error. Without a handler, the error ends the run."""
        raise error

    @abstractmethod
    def load(self, program: bytes) -> None:
        """Take a program in the machine's own stored form."""

    @abstractmethod
    def start(self, goto: int | None) -> None:
        """Enter the run loop."""

    @abstractmethod
    def prompt(self) -> Callable[[], None]:
        """Take typing, and store any program lines, until there is a command to carry out."""

    @abstractmethod
    def link(self, index: int) -> Step:
        """A statement's compiled code, with the machine made ready to call it."""

    @abstractmethod
    def line_at(self, index: int) -> int:
        """The number of the line that holds a statement."""

    @abstractmethod
    def text_at(self, index: int) -> str:
        """That line as a listing has it, or nothing for a statement outside the program."""

    @abstractmethod
    def conclude(self, reason: Reason) -> Outcome:
        """Show why the program stopped, as the machine does."""

    @abstractmethod
    def export_variables(self) -> dict[str, Any]:
        """The variables as plain Python values, by their BASIC names."""

"""The run loop: call a statement, and it returns the index of the next one to call."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from retrobasic.devices.host import LimitReached
from retrobasic.devices.peripherals import Peripherals
from retrobasic.engine.ending import MachineError

Step = Callable[[Any, Any], int]
"""A compiled statement. It takes the machine and its variables, and holds no state itself."""

_LONGEST_BATCH = 256  # statements between the host's turns


class Interpreter(Protocol):
    """What the loop needs of a machine."""

    statement_seconds: float

    def link(self, index: int) -> Step: ...

    def recover(self, error: MachineError, index: int) -> int: ...


class RunLoop:
    """One run's table of statements, each linked in when the run first arrives at it."""

    def __init__(self, machine: Interpreter, devices: Peripherals, max_steps: int | None) -> None:
        self.index = 0
        """Once `run` has stopped, the statement that was running or about to."""
        self.observer: Callable[[int], None] | None = None
        """Told each statement's index before it runs. Set it before `run`, or `unlink` after."""
        self._machine = machine
        self._devices = devices
        self._max_steps = max_steps
        self._steps = 0
        self._code: list[Step] = []
        self._arrivals: list[Step] = []

    def resize(self, statements: int) -> None:
        """Prepare for another program."""
        self._arrivals = [partial(self._arrive, index) for index in range(statements)]
        self.unlink()

    def unlink(self) -> None:
        """Link every statement afresh, starting with the next one to run."""
        self._code[:] = self._arrivals

    def run(self, index: int, variables: object) -> None:
        """Run from a statement until an exception ends the program."""
        machine, code = self._machine, self._code
        try:
            while True:
                done = 0
                try:
                    for done in range(1, self._batch_length() + 1):  # noqa: B007
                        index = code[index](machine, variables)
                except MachineError as error:
                    index = machine.recover(error, index)
                self._steps += done
                self._devices.clock.spend(done * machine.statement_seconds)
        finally:
            self.index = index

    def _batch_length(self) -> int:
        """Short batches keep a paced run smooth; long ones keep a full-speed run cheap."""
        length = int(min(max(self._devices.host.speed, 1), _LONGEST_BATCH))
        if self._max_steps is None:
            return length
        if self._steps >= self._max_steps:
            raise LimitReached(f"stopped at the limit of {self._max_steps} steps")
        return min(length, self._max_steps - self._steps)

    def _arrive(self, index: int, machine: object, variables: object) -> int:
        if self._devices.host.break_requested:
            self._devices.host.attend()
        step = self._machine.link(index)
        if self.observer:
            step = partial(_observed, partial(self.observer, index), step)
        self._code[index] = step
        return step(machine, variables)


def _observed(tell: Callable[[], None], step: Step, machine: object, variables: object) -> int:
    tell()
    return step(machine, variables)

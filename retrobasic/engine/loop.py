"""The run loop: call a statement, and it returns the index of the next one to call."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import repeat
from operator import length_hint
from typing import Any, Protocol

from retrobasic.devices.host import LimitReached
from retrobasic.devices.peripherals import Peripherals
from retrobasic.engine.ending import MachineError

Step = Callable[[Any, Any], int]
"""A compiled statement. It takes the machine and its variables, and holds no state itself."""

_LONGEST_BATCH = 256  # statements between the host's turns


class Interpreter(Protocol):
    """What the loop needs of a machine."""

    def link(self, index: int) -> Step: ...

    def recover(self, error: MachineError, index: int) -> int: ...


class RunLoop:
    """One run's table of statements, each linked in when the run first arrives at it."""

    def __init__(self, machine: Interpreter, devices: Peripherals, max_steps: int | None) -> None:
        self.index = 0
        """Once `run` has stopped, the statement that was running or about to."""
        self.position: Callable[[], int] = lambda: self.index
        """Gives the same while it runs, without each statement having to store it."""
        self.observer: Callable[[int], None] | None = None
        """Told each statement's index before it runs. Set it before `run`, or `unlink` after."""
        self.programs = 0
        """How many times the program has been set or changed."""
        self._machine = machine
        self._devices = devices
        self._max_steps = max_steps
        self._granted = 0
        self._batch: Iterator[None] = repeat(None, 0)
        self._code: list[Step] = []
        self._arrivals: tuple[Step, ...] = ()

    def resize(self, statements: int) -> None:
        """Prepare for another program. The table never shrinks, so no stale index is outside it."""
        self.programs += 1
        self._arrivals = _arrivals(max(statements, len(self._arrivals)))
        self.unlink()

    def unlink(self) -> None:
        """Link every statement afresh, starting with the next one to run."""
        self._code[:] = self._arrivals

    @property
    def steps(self) -> int:
        """How many statements have been started, even in the middle of a batch."""
        return self._granted - length_hint(self._batch)

    def run(self, index: int, variables: object) -> None:
        """Run from a statement until an exception ends the program."""
        machine, code = self._machine, self._code
        self.position = lambda: index
        try:
            while True:
                try:
                    for _ in self._next_batch():
                        index = code[index](machine, variables)
                except MachineError as error:
                    index = machine.recover(error, index)
                self._devices.clock.keep_pace()
        finally:
            self.index = index

    def _next_batch(self) -> Iterator[None]:
        """Short batches keep a paced run smooth; long ones keep a full-speed run cheap."""
        steps = self.steps
        length = int(min(max(self._devices.host.speed, 1), _LONGEST_BATCH))
        if self._max_steps is not None:
            if steps >= self._max_steps:
                raise LimitReached(f"stopped at the limit of {self._max_steps} steps")
            length = min(length, self._max_steps - steps)
        self._granted, self._batch = steps + length, repeat(None, length)
        return self._batch

    def break_before_next_statement(self) -> None:
        """Have the run meet a Break before it starts another statement, not at the batch's end."""
        self._devices.host.break_requested = True
        self.unlink()

    def arrive(self, index: int, machine: object, variables: object) -> int:
        if self._devices.host.break_requested:
            self._devices.host.attend()
        step = self._machine.link(index)
        if self.observer:
            step = partial(_observed, partial(self.observer, index), step)
        self._code[index] = step
        return step(machine, variables)


@lru_cache(32)
def _arrivals(count: int) -> tuple[Step, ...]:
    """What stands in for each statement until it is linked."""
    return tuple(partial(_arrive, index) for index in range(count))


def _arrive(index: int, machine: Any, variables: object) -> int:
    following: int = machine.loop.arrive(index, machine, variables)
    return following


def _observed(tell: Callable[[], None], step: Step, machine: object, variables: object) -> int:
    tell()
    return step(machine, variables)

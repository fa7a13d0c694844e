"""Looking inside a running program: its line and its variables, and pausing and stepping it."""

import reprlib

from retrobasic.devices.host import FRAME_SECONDS
from retrobasic.engine.machine import Machine

_WIDTH = 44
_MOST_VARIABLES = 18


class Inspector:
    """The run is observed only while it is paused, so that it costs nothing otherwise."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._is_open = False
        self._paused = False
        self._may_step = False
        self._other_observer = machine.loop.observer

    def toggle(self) -> None:
        self._is_open = not self._is_open
        if self._paused:
            self._paused = False
            self._machine.loop.observer = self._other_observer
            self._machine.loop.unlink()

    def step(self) -> None:
        """Pause or, if already paused, let one statement run."""
        loop = self._machine.loop
        self._is_open, self._may_step = True, self._paused
        if not self._paused:
            self._paused = True
            self._other_observer, loop.observer = loop.observer, self._hold
            loop.unlink()

    def _hold(self, index: int) -> None:
        while self._paused and not self._may_step:
            self._machine.devices.host.attend(FRAME_SECONDS)
        self._may_step = False
        if self._other_observer:
            self._other_observer(index)

    def lines(self) -> tuple[str, ...]:
        if not self._is_open:
            return ()
        machine = self._machine
        keys = "Ctrl+F11 steps, Shift+F11 goes on" if self._paused else "Ctrl+F11 pauses"
        variables = [
            f"{name} = {_shown(value)}" for name, value in machine.export_variables().items()
        ]
        if len(variables) > _MOST_VARIABLES:
            variables[:-_MOST_VARIABLES] = [f"({len(variables) - _MOST_VARIABLES} older ones)"]
        lines = [keys, "", machine.text_at(machine.loop.position()), "", *variables]
        return tuple(f" {line[:_WIDTH]:{_WIDTH}} " for line in lines)


def _shown(value: object) -> str:
    return f"{value:.8g}" if isinstance(value, float) else reprlib.repr(value)

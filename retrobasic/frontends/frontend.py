"""What the three front ends have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from retrobasic.devices.host import Host
from retrobasic.engine.machine import Machine


class Unavailable(Exception):
    """This front end cannot work here. The text says why."""


class Frontend(Host):
    machine: Machine

    def __init__(self, speed: float, timeout: float | None) -> None:
        super().__init__(speed, timeout)
        self.notes: list[str] = []
        """What has been announced, for standard error once the screen is out of the way."""

    @contextmanager
    def showing(self, machine: Machine, title: str) -> Iterator[None]:
        """Be the machine's host for the length of the block."""
        self.machine = machine
        yield

    def echo(self, text: str) -> None:
        """Take the next piece of the transcript."""

    def announce(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

"""What the three front ends have in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from retrobasic.devices.host import Host
from retrobasic.engine.machine import Machine


class Unavailable(Exception):
    """This front end cannot work here. The text says why."""


class Frontend(Host):
    machine: Machine

    @contextmanager
    def showing(self, machine: Machine, title: str) -> Iterator[None]:
        """Be the machine's host for the length of the block."""
        self.machine = machine
        yield

    def echo(self, text: str) -> None:
        """Take the next piece of the transcript."""

    def linger(self) -> None:
        """Keep the last screen of a finished run in view."""

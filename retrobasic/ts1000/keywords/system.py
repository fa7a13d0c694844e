"""The machine itself: its speed and its memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.engine.ending import NotEmulated
from retrobasic.ts1000 import timing
from retrobasic.ts1000.vocabulary import NUMBER, WORD, command, function

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000


@command("FAST")
def fast(machine: Ts1000) -> None:
    """Compute at full speed."""
    machine.slowdown = 1.0


@command("SLOW")
def slow(machine: Ts1000) -> None:
    """Compute in the time that is left over from making the picture."""
    machine.slowdown = timing.SLOWDOWN


@function("USR", WORD, gives=NUMBER)
def usr(address: int) -> float:
    """Would call machine code. It stops the run with a note."""
    raise NotEmulated(f"machine code (USR {address})")


@function("PEEK", WORD, gives=NUMBER)
def peek(address: int) -> float:
    raise NotEmulated("PEEK")

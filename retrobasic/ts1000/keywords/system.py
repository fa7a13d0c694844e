"""The machine itself: its speed and its memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.engine.ending import NotEmulated
from retrobasic.ts1000.errors import Wiped
from retrobasic.ts1000.numbers.arithmetic import whole_number
from retrobasic.ts1000.vocabulary import NUMBER, WORD, command, function

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000


@command("FAST")
def fast(machine: Ts1000) -> None:
    """Compute at full speed, with no picture except while waiting."""
    machine.timer.set_fast(True)


@command("SLOW")
def slow(machine: Ts1000) -> None:
    """Compute in the time that is left over from making the picture."""
    machine.timer.set_fast(False)


@function("USR", WORD, gives=NUMBER)
def usr(address: int) -> float:
    """Would call machine code. It stops the run with a note."""
    raise NotEmulated(f"machine code (USR {address})")


@function("PEEK", WORD, gives=NUMBER)
def peek(machine: Ts1000, address: int) -> float:
    """The byte at an address."""
    return float(machine.memory.peek(address))


@command("POKE", WORD, NUMBER)
def poke(machine: Ts1000, address: int, number: float) -> None:
    """Put a byte, from -255 to 255, at an address."""
    byte = whole_number(abs(number), 255)
    machine.memory.poke(address, -byte % 256 if number < 0 else byte)


@command("NEW")
def new(machine: Ts1000) -> None:
    """Clear all the memory below RAMTOP."""
    machine.reset()
    raise Wiped

"""Setting a machine up for a run, and `run`, which does so with nobody watching."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from retrobasic.devices.clock import Clock
from retrobasic.devices.host import Host
from retrobasic.devices.keyboard import Keyboard
from retrobasic.devices.keys import split_keys
from retrobasic.devices.peripherals import Peripherals
from retrobasic.devices.printer import Printer
from retrobasic.devices.screen import Screen
from retrobasic.devices.transcript import Transcript
from retrobasic.dialects import dialect_of
from retrobasic.engine.ending import Ending
from retrobasic.engine.machine import Machine
from retrobasic.errors import RetrobasicError
from retrobasic.listings.reading import Listing, read_listing

SEEDS = range(65536)
_SEEDED_START = datetime(1980, 1, 1)
_YEARS = range(1980, 2100)

Keys = str | Callable[[Screen], str | None]


@dataclass(frozen=True)
class Settings:
    """What a run depends on, apart from its program and its keys."""

    seed: int | None = None
    clock: datetime | None = None
    max_steps: int | None = None
    rom: bytes | None = None

    def __post_init__(self) -> None:
        if self.seed is not None and not (isinstance(self.seed, int) and self.seed in SEEDS):
            raise RetrobasicError(f"the seed must be from 0 to {SEEDS[-1]}, not {self.seed!r}")
        if self.clock and self.clock.year not in _YEARS:
            raise RetrobasicError(f"the PC's clock runs from {_YEARS[0]} to {_YEARS[-1]}")


def parse_clock(moment: str | datetime | None) -> datetime | None:
    if not isinstance(moment, str):
        return moment
    try:
        return datetime.fromisoformat(moment)
    except ValueError:
        raise RetrobasicError(
            f"the clock {moment!r} is not an ISO date and time, such as 1993-06-01T12:00:00"
        ) from None


def power_on(
    machine: str,
    host: Host,
    settings: Settings,
    paper: Callable[[bytes], object],
    transcript: Callable[[str], object],
) -> Machine:
    """A machine whose printer feeds `paper` and whose screen's text goes to `transcript`."""
    start = settings.clock or (None if settings.seed is None else _SEEDED_START)
    clock = Clock(host, start, frozen=settings.clock is not None)
    devices = Peripherals(
        host, clock, Keyboard(host), Printer(host, paper), Transcript(transcript), settings.rom
    )
    return dialect_of(machine).machine(devices, settings.seed, settings.max_steps)


@dataclass(frozen=True)
class Result:
    """All that a run left behind."""

    ending: Ending
    message: str
    """The machine's last words, such as `Overflow in 560` or `5/440`; else why we stopped it."""
    screen: Screen = field(repr=False)
    transcript: str = field(repr=False)
    """All that was printed on the screen, with the typed answers, as plain text."""
    printout: str = field(repr=False)
    """What the printer printed, with the machine's own line ends."""
    variables: dict[str, Any] = field(repr=False)
    """By BASIC name. An array's name ends in `()`, and its value is a list."""


def run(
    program: str | os.PathLike[str] | Listing,
    *,
    keys: Keys = "",
    seed: int | None = None,
    clock: str | datetime | None = None,
    machine: str | None = None,
    goto: int | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
) -> Result:
    """Run a file, a bundled program or a Listing at full speed, with no window.

    `keys` is the text of a key file, or a function that is shown the screen whenever more keys
    are wanted and returns some, or None when it has no more. The other arguments are as the
    options of `retrobasic run`. A BASIC error is a result; RetrobasicError means that the
    program or an argument could not be used.
    """
    listing = program if isinstance(program, Listing) else read_listing(program, machine)
    if machine not in (None, listing.machine):
        raise RetrobasicError(f"the listing was read for {listing.machine}, not {machine}")
    paper = bytearray()
    transcript: list[str] = []
    settings = Settings(seed, parse_clock(clock), max_steps)
    host = Host(timeout=timeout)
    computer = power_on(listing.machine, host, settings, paper.extend, transcript.append)
    if isinstance(keys, str):
        computer.devices.keyboard.press(split_keys(keys))
    else:
        computer.devices.keyboard.supply = lambda: keys(computer.screen.snapshot())
    computer.load(listing.program)
    outcome = computer.run(goto)
    return Result(
        outcome.ending,
        outcome.message or outcome.note,
        computer.screen.snapshot(),
        "".join(transcript),
        paper.decode(dialect_of(listing.machine).printer_encoding),
        computer.export_variables(),
    )

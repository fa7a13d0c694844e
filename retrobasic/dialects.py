"""The two machines, behind one table."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from retrobasic.devices.peripherals import Peripherals
from retrobasic.engine.machine import Machine
from retrobasic.engine.outline import Objection, Step
from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic import listing as gwbasic_listing
from retrobasic.gwbasic.machine import GwBasic
from retrobasic.ts1000 import listing as ts1000_listing
from retrobasic.ts1000.machine import Ts1000

Lines = Mapping[int, str]
"""Each line's text, after its number and one space."""


class ListingRules(Protocol):
    """What each dialect's `listing` module has. A program is in the form that the machine loads."""

    @property
    def GLUED_WORDS(self) -> Sequence[str]: ...  # noqa: N802

    @property
    def MISSING_LINE(self) -> str: ...  # noqa: N802

    @property
    def HINTS(self) -> Mapping[str, str]: ...  # noqa: N802

    @property
    def FORMATS(self) -> Mapping[str, Callable[[bytes], bytes]]: ...  # noqa: N802

    def looks_native(self, text: str) -> bool: ...
    def objection(self, text: str) -> Objection | None: ...
    def normalised(self, lines: Lines) -> tuple[dict[int, str], list[str]]: ...
    def steps(self, lines: Lines) -> list[Step]: ...
    def stored(self, lines: Lines, comments: Sequence[str] = ()) -> bytes: ...
    def spelled(self, program: bytes) -> dict[int, str]: ...
    def unpacked(self, data: bytes) -> bytes | None: ...


class Dialect(NamedTuple):
    title: str
    build: Callable[[Peripherals, int | None, int | None], Machine]
    listing: ListingRules
    printer_encoding: str


DIALECTS = {
    "gwbasic": Dialect("GW-BASIC", GwBasic, gwbasic_listing, "cp437"),
    "ts1000": Dialect("Timex/Sinclair 1000", Ts1000, ts1000_listing, "utf-8"),
}


def dialect_of(machine: str) -> Dialect:
    if machine not in DIALECTS:
        raise RetrobasicError(f"there is no machine {machine!r}: choose {' or '.join(DIALECTS)}")
    return DIALECTS[machine]

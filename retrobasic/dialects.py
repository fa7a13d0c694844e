"""The two machines, behind one table."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from retrobasic.devices.peripherals import Peripherals
from retrobasic.engine.machine import Machine
from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic import listing as gwbasic_listing
from retrobasic.gwbasic.machine import GwBasic
from retrobasic.ts1000 import listing as ts1000_listing
from retrobasic.ts1000.machine import Ts1000


class Dialect(NamedTuple):
    title: str
    build: Callable[[Peripherals, int | None, int | None], Machine]
    stored: Callable[[Mapping[int, str]], bytes]
    unpacked: Callable[[bytes], bytes | None]
    """The program in one of the machine's own files, if the data is one."""
    looks_native: Callable[[str], bool]
    printer_encoding: str


DIALECTS = {
    "gwbasic": Dialect(
        "GW-BASIC",
        GwBasic,
        gwbasic_listing.stored,
        gwbasic_listing.unpacked,
        gwbasic_listing.looks_native,
        "cp437",
    ),
    "ts1000": Dialect(
        "Timex/Sinclair 1000",
        Ts1000,
        ts1000_listing.stored,
        ts1000_listing.unpacked,
        ts1000_listing.looks_native,
        "utf-8",
    ),
}


def dialect_of(machine: str) -> Dialect:
    if machine not in DIALECTS:
        raise RetrobasicError(f"there is no machine {machine!r}: choose {' or '.join(DIALECTS)}")
    return DIALECTS[machine]

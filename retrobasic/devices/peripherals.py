"""The devices that both machines plug in to."""

from dataclasses import dataclass

from retrobasic.devices.clock import Clock
from retrobasic.devices.host import Host
from retrobasic.devices.keyboard import Keyboard
from retrobasic.devices.printer import Printer
from retrobasic.devices.transcript import Transcript


@dataclass(frozen=True)
class Peripherals:
    host: Host
    clock: Clock
    keyboard: Keyboard
    printer: Printer
    transcript: Transcript
    rom: bytes | None = None
    """The user's own ZX81 ROM."""

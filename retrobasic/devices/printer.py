"""The printer: bytes in, paper out."""

from collections.abc import Callable

from retrobasic.devices.host import Host


class Printer:
    """Passes what is printed straight to `paper`, so that a crash loses none of it."""

    def __init__(self, host: Host, paper: Callable[[bytes], object]) -> None:
        self._host = host
        self._paper = paper

    def write(self, data: bytes) -> None:
        self._paper(data)
        self._host.notice_printing()

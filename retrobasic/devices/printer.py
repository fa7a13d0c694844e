"""The printer: bytes in, paper out."""

from collections.abc import Callable

from retrobasic.devices.host import Host, LimitReached

MOST_BYTES = 8 * 2**20


class Printer:
    """Passes what is printed straight to `paper`, so that a crash loses none of it."""

    def __init__(self, host: Host, paper: Callable[[bytes], object]) -> None:
        self._host = host
        self._paper = paper
        self._sent = 0

    def write(self, data: bytes) -> None:
        self._sent += len(data)
        if self._sent > MOST_BYTES:
            raise LimitReached(f"stopped at the limit of {MOST_BYTES >> 20} MiB of printout")
        self._paper(data)
        self._host.notice_printing()

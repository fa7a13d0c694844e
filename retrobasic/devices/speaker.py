"""The speaker, and the queue of notes that it has yet to finish."""

from collections import deque

from retrobasic.devices.clock import Clock
from retrobasic.devices.host import Host

SILENCE = 0.0


class Speaker:
    """Notes take their real time for a listener, whatever the pace, and emulated time otherwise."""

    def __init__(self, host: Host, clock: Clock) -> None:
        self._host = host
        self._clock = clock
        self._ends: deque[float] = deque()

    @property
    def unfinished(self) -> int:
        """The notes in the queue, the one that is sounding included."""
        now = self._clock.seconds_lived()
        while self._ends and self._ends[0] <= now:
            self._ends.popleft()
        return len(self._ends)

    def play(self, hertz: float, seconds: float, rest: float = 0) -> None:
        """Queue a note, and perhaps a silence that counts as part of it."""
        start = self._ends[-1] if self.unfinished else self._clock.seconds_lived()
        self._ends.append(start + seconds + rest)
        self._host.sound(hertz, seconds)
        if rest:
            self._host.sound(SILENCE, rest)

    def wait(self, leaving: int = 0) -> None:
        """Wait until no more than so many notes are unfinished."""
        while self.unfinished > leaving:
            remaining = self._ends[0] - self._clock.seconds_lived()
            if self._host.live:
                self._host.attend(remaining)
            else:
                self._clock.spend(remaining)
                self._ends.popleft()

    def stop(self) -> None:
        self._ends.clear()
        self._host.hush()

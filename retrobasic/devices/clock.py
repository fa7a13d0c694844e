"""Emulated time, the time of day, and keeping both in step with the host."""

import math
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from retrobasic.devices.host import Host

_WORTH_SLEEPING = 0.008  # seconds; shorter sleeps cost the host more than they are worth
_FORGIVEN_LAG = 0.1  # seconds; beyond it the machine was waiting, and must not rush to catch up


class Clock:
    """Counts the seconds that the real machine would have taken."""

    def __init__(self, host: Host, start: datetime | None = None, *, frozen: bool = False) -> None:
        self.running_time: Callable[[], float] = float
        """Asked for the time that statements have taken, so that they need not each report it."""
        self._added = 0.0
        self._host = host
        self._start = start or datetime.now()
        self._frozen = frozen
        self._adjustment = timedelta()
        self._paced = 0.0
        self._due = 0.0

    @property
    def elapsed(self) -> float:
        return self._added + self.running_time()

    def now(self) -> datetime:
        """The time of day: frozen, real when a person is there, and otherwise emulated."""
        if self._frozen:
            return self._start + self._adjustment
        if self._host.live:
            return datetime.now() + self._adjustment
        return self._start + self._adjustment + timedelta(seconds=self.elapsed)

    def seconds_today(self) -> float:
        now = self.now()
        return (now - now.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds()

    def seconds_lived(self) -> float:
        """For timing things, even with the time of day frozen: real time if a person is there."""
        return time.monotonic() if self._host.live else self.elapsed

    def set(self, moment: datetime) -> None:
        """Set the machine's time of day. The host's is untouched."""
        self._adjustment += moment - self.now()

    def add(self, seconds: float) -> None:
        self._added += seconds

    def spend(self, seconds: float) -> None:
        self.add(seconds)
        self.keep_pace()

    def keep_pace(self) -> None:
        """Give the host a turn, and wait until its time has caught up with the machine's."""
        elapsed = self.elapsed
        owed, self._paced = elapsed - self._paced, elapsed
        self._host.attend()
        now = time.monotonic()
        if self._due < now - _FORGIVEN_LAG:
            self._due = now
        self._due += owed / self._host.speed
        while (ahead := self._due - time.monotonic()) > _WORTH_SLEEPING:
            self._host.attend(ahead)
            if self._host.speed == math.inf:  # switched to full speed during the wait
                self._due = 0.0

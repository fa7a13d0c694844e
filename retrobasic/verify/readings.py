"""Giving a port the very clock readings that its original had."""

from collections import defaultdict, deque
from datetime import datetime, timedelta

from retrobasic.verify.trace import Trace

_PATIENCE = 20  # readings beyond the original's, after which the port must be in a delay loop
_TICK = timedelta(milliseconds=10)


class Readings:
    """Between two answers, the port's nth look at the clock sees what the original's nth saw."""

    def __init__(self, original: Trace) -> None:
        self._waiting: defaultdict[int, deque[datetime]] = defaultdict(deque)
        for answers, moment in original.readings:
            self._waiting[answers].append(moment)
        self._latest = original.started
        self._extra = 0
        self._answers = 0

    def now(self, answers: int) -> datetime:
        for passed in range(self._answers, answers):
            self._latest = max([self._latest, *self._waiting[passed]])
            self._extra = 0
        self._answers = answers
        if waiting := self._waiting[answers]:
            self._latest = waiting.popleft()
        else:
            self._extra += 1
            if self._extra > _PATIENCE:
                self._latest += _TICK
        return self._latest

"""Letting a command or a window follow long work, and abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float], None]
"""Is told the share of the work that is done. It stops the work by raising an exception."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def watched_range(steps: int) -> Iterator[int]:
    watcher = _watcher.get()
    for step in range(steps):
        if watcher:
            watcher(step / steps)
        yield step

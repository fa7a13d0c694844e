"""Working out odds without freezing the window."""

from collections.abc import Callable
from threading import Thread
from typing import Generic, TypeVar

from retrobasic.errors import RetrobasicError

Answer = TypeVar("Answer")

_UNNOTICED_SECONDS = 0.08
"""Most answers come sooner, and waiting for them saves a flicker of "Working..."."""


class Background(Generic[Answer]):
    """Runs one job at a time. Of those asked for meanwhile, only the newest is kept."""

    def __init__(self) -> None:
        self.answer: Answer | RetrobasicError | None = None
        self._next: Callable[[], Answer] | None = None
        self._thread: Thread | None = None

    @property
    def busy(self) -> bool:
        return bool(self._next or self._thread)

    def ask(self, job: Callable[[], Answer]) -> None:
        self._next = job

    def attend(self) -> bool:
        """Start any waiting job, and tell whether an answer has just come."""
        if self._next and not (self._thread and self._thread.is_alive()):
            # A daemon, so that closing the window need not wait for a big battle.
            self._thread = Thread(target=self._run, args=[self._next], daemon=True)
            self._next = None
            self._thread.start()
            self._thread.join(_UNNOTICED_SECONDS)
        finished = self._thread is not None and not self._thread.is_alive()
        if finished:
            self._thread = None
        return finished

    def _run(self, job: Callable[[], Answer]) -> None:
        try:
            self.answer = job()
        except RetrobasicError as error:
            self.answer = error

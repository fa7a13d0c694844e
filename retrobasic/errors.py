"""The one error that reaches a user as our own message, rather than as a machine's."""

from collections.abc import Iterator
from contextlib import contextmanager


class RetrobasicError(Exception):
    """An argument or a file cannot be used. The text is one line that names the cause."""


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Turn a failure of the host into `cannot <attempt>: <cause>`."""
    try:
        yield
    except OSError as error:
        raise RetrobasicError(f"cannot {attempt}: {error.strerror or error}") from error

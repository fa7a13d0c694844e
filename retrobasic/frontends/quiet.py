"""Keeping SDL's helper libraries from complaining on the user's terminal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_STANDARD_ERROR = 2


@contextmanager
def quietly() -> Iterator[None]:
    """ALSA and Wayland write straight to the descriptor while SDL looks for a device."""
    saved = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(saved, _STANDARD_ERROR)
        os.close(saved)

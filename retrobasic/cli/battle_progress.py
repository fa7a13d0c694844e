"""Showing that a big battle has not hung."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from retrobasic.wargames.progress import watched_by

_QUIET_SECONDS = 1.0


@contextmanager
def progress_shown(task: str) -> Iterator[None]:
    """On a terminal only, in one line that is wiped at the end."""
    quiet_until = time.monotonic() + _QUIET_SECONDS
    shown = ""

    def show(share: float) -> None:
        nonlocal shown
        line = f"{task}: {share:4.0%}"
        if line != shown and time.monotonic() >= quiet_until and sys.stderr.isatty():
            click.echo(f"\r{line}", nl=False, err=True)
            shown = line

    try:
        with watched_by(show):
            yield
    finally:
        if shown:
            click.echo(f"\r{' ' * len(shown)}\r", nl=False, err=True)

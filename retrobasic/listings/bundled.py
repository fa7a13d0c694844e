"""The programs that come with retrobasic."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from retrobasic.resources import PROGRAMS


class Bundled(NamedTuple):
    path: Path
    machine: str
    about: str


@cache
def bundled_programs() -> dict[str, Bundled]:
    """Each NAME.bas that has a NAME.toml beside it to describe it."""
    import tomllib  # running the user's own file has no need of it

    return {
        label.stem: Bundled(label.with_suffix(".bas"), **tomllib.loads(label.read_text("utf-8")))
        for label in sorted(PROGRAMS.glob("*.toml"))
    }

"""From a name, a file or some text to a program that a machine can load."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from retrobasic.dialects import DIALECTS, dialect_of
from retrobasic.errors import RetrobasicError
from retrobasic.files import decoded, read_bytes
from retrobasic.listings.bundled import bundled_programs
from retrobasic.listings.detection import detect_machine
from retrobasic.listings.lines import numbered_lines
from retrobasic.resources import PROGRAMS

_UNDECIDED = (
    "the listing suits either machine equally, so it is taken for GW-BASIC;"
    " choose with --machine gwbasic or --machine ts1000"
)


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A program, read once and ready to run any number of times."""

    machine: str
    """`gwbasic` or `ts1000`."""
    program: bytes = field(repr=False)
    """The machine's own stored form. Not public."""
    notes: tuple[str, ...] = ()
    """Anything that was guessed in reading it."""
    path: Path | None = None
    """The file that it came from, if any."""

    @property
    def home(self) -> Path | None:
        """The user's folder that it came from, if any. Not public."""
        return self.path.parent if self.path and self.path.parent != PROGRAMS else None


def parse_listing(text: str, machine: str | None = None) -> Listing:
    """Read a listing from its text. Without `machine`, the text tells which it is for."""
    lines = numbered_lines(text)
    chosen = machine or detect_machine(lines.values())
    notes = () if chosen else (_UNDECIDED,)
    chosen = chosen or "gwbasic"
    return Listing(machine=chosen, program=dialect_of(chosen).stored(lines), notes=notes)


def _from_bytes(data: bytes, machine: str | None) -> Listing:
    for name, dialect in DIALECTS.items():
        if (program := dialect.unpacked(data)) is not None:
            if machine and dialect_of(machine) is not dialect:
                raise RetrobasicError(
                    f"it is a {dialect.title} file, so it cannot run as {machine}"
                )
            return Listing(machine=name, program=program)
    return parse_listing(decoded(data), machine)


def read_listing(program: str | os.PathLike[str], machine: str | None = None) -> Listing:
    """Read a file or, if there is no file of that name, a bundled program."""
    path = Path(program)
    if not os.path.isfile(path) and isinstance(program, str):  # noqa: PTH113 (this never raises)
        if bundled := bundled_programs().get(program.lower()):
            path, machine = bundled.path, machine or bundled.machine
        elif program.isalpha() and not os.path.lexists(path):
            names = ", ".join(bundled_programs())
            raise RetrobasicError(f"there is no file or bundled program {program!r} (try {names})")
    data = read_bytes(path, "program")
    try:
        return replace(_from_bytes(data, machine), path=path)
    except RetrobasicError as error:
        raise RetrobasicError(f"{program}: {error}") from None

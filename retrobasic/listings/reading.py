"""From a name, a file or some text to a program that a machine can load."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from retrobasic.dialects import DIALECTS, ListingRules, dialect_of
from retrobasic.errors import RetrobasicError
from retrobasic.files import decoded, read_bytes
from retrobasic.listings.bundled import bundled_programs
from retrobasic.listings.cures import cures
from retrobasic.listings.detection import detect_machine, likelier_machine
from retrobasic.listings.lines import find_lines
from retrobasic.listings.shapes import code_in
from retrobasic.resources import PROGRAMS

_MOST_LINES_NAMED = 8
_UNDECIDED = (
    "the listing suits either machine equally, so it is taken for {};"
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
    """Anything that was undone or guessed in reading it."""
    path: Path | None = None
    """The file that it came from, if any."""

    @property
    def home(self) -> Path | None:
        """The user's folder that it came from, if any. Not public."""
        return self.path.parent if self.path and self.path.parent != PROGRAMS else None


@dataclass(frozen=True)
class Source:
    """A listing's lines, before its machine has had the chance to refuse any."""

    machine: str
    lines: dict[int, str]
    notes: tuple[str, ...] = ()
    comments: tuple[str, ...] = ()
    program: bytes | None = None
    """If it came in the machine's own form."""
    path: Path | None = None

    @property
    def rules(self) -> ListingRules:
        return dialect_of(self.machine).listing

    def repaired(self) -> "Source":
        if not (found := cures(self.lines, self.rules)):
            return self
        numbers = first_few(found)
        note = f"repaired {len(found)} of its lines ({numbers}); `retrobasic check` shows how"
        lines = self.lines | {number: cure.text for number, cure in found.items()}
        return replace(self, lines=lines, notes=(*self.notes, note), program=None)

    def listing(self) -> Listing:
        program = self.program or self.rules.stored(self.lines, self.comments)
        return Listing(machine=self.machine, program=program, notes=self.notes, path=self.path)


def first_few(numbers: Collection[int]) -> str:
    named = ", ".join(map(str, islice(numbers, _MOST_LINES_NAMED)))
    return f"{named}, ..." if len(numbers) > _MOST_LINES_NAMED else named


def parse_listing(text: str, machine: str | None = None, *, repair: bool = False) -> Listing:
    """Read a listing from its text. Without `machine`, the text tells which it is for."""
    source = _from_text(text, machine)
    return (source.repaired() if repair else source).listing()


def read_listing(
    program: str | os.PathLike[str], machine: str | None = None, *, repair: bool = False
) -> Listing:
    """Read a file or, if there is no file of that name, a bundled program."""
    source = read_source(program, machine)
    with _about(program):
        return (source.repaired() if repair else source).listing()


def read_source(program: str | os.PathLike[str], machine: str | None = None) -> Source:
    path = Path(program)
    if not os.path.isfile(path) and isinstance(program, str):  # noqa: PTH113 (this never raises)
        if bundled := bundled_programs().get(program.lower()):
            path, machine = bundled.path, machine or bundled.machine
        elif program.isalpha() and not os.path.lexists(path):
            names = ", ".join(bundled_programs())
            raise RetrobasicError(f"there is no file or bundled program {program!r} (try {names})")
    data = read_bytes(path, "program")
    with _about(program):
        return replace(source_from_bytes(data, machine), path=path)


@contextmanager
def _about(program: object) -> Iterator[None]:
    try:
        yield
    except RetrobasicError as error:
        raise RetrobasicError(f"{program}: {error}") from None


def source_from_bytes(data: bytes, machine: str | None) -> Source:
    if data.isascii() and b"\0" not in data:  # no machine's own file is, so load neither to ask
        return _from_text(decoded(data), machine)
    for name, dialect in DIALECTS.items():
        if (program := dialect.listing.unpacked(data)) is not None:
            if machine and dialect_of(machine) is not dialect:
                raise RetrobasicError(
                    f"it is a {dialect.title} file, so it cannot run as {machine}"
                )
            return Source(name, dialect.listing.spelled(program), program=program)
    return _from_text(
        decoded(data), machine, from_dos=b"\xff" in data[2:] and b"\0" not in data[:9]
    )


def _from_text(text: str, machine: str | None, *, from_dos: bool = False) -> Source:
    lines, comments, notes = find_lines(text, from_dos=from_dos)
    notes += _stray_character_notes(lines)
    chosen = machine or detect_machine(lines.values(), comments)
    if not chosen:
        chosen = likelier_machine(lines.values())
        notes.append(_UNDECIDED.format(dialect_of(chosen).title))
    lines, more_notes = dialect_of(chosen).listing.normalised(lines)
    return Source(chosen, lines, (*notes, *more_notes), tuple(comments))


def _stray_character_notes(lines: dict[int, str]) -> list[str]:
    """The PC may pass over such a character in silence, and so print the wrong thing."""
    for number, text in lines.items():
        for character in code_in(text):
            if not character.isascii():
                return [
                    f"line {number} has {character!r} in its code;"
                    ' if the file was saved as Windows "ANSI", save it as UTF-8'
                ]
    return []

"""One difference between an original and its port."""

from dataclasses import dataclass
from enum import StrEnum

from retrobasic.verify.printed import Span


class Kind(StrEnum):
    """From the gravest down. The first three are behaviour; the rest are presentation."""

    ENDING = "ending"
    NUMBER = "number"
    BRANCH = "branch"
    """The port says what the listing says at some other time."""
    ROUNDING = "rounding"
    WORDING = "wording"
    LAYOUT = "layout"
    """Case, spacing, punctuation or colour."""

    @property
    def is_behaviour(self) -> bool:
        return self in (Kind.ENDING, Kind.NUMBER, Kind.BRANCH)


@dataclass(frozen=True)
class Difference:
    kind: Kind
    line: int | None
    """The BASIC line that printed it or, if only the port printed it, the nearest."""
    original: str
    port: str
    """The row on each side."""
    original_marks: tuple[Span, ...] = ()
    port_marks: tuple[Span, ...] = ()
    """The parts of each row that differ."""
    port_line: int | None = None
    """The line of the script."""
    place: str = "transcript"
    """Or `screen` or `printout`."""
    answers: int = 0
    """How many answers had been typed."""
    accepted: str | None = None
    """Why it is intended, if it is."""

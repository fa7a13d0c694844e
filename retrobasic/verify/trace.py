"""All that one side of a comparison did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from retrobasic.devices.screen import Screen
from retrobasic.engine.ending import Ending, Outcome
from retrobasic.verify.printed import Printed


class Draw(NamedTuple):
    """One random number."""

    value: float
    line: int | None
    choices: int | None
    """The N of INT(RND*N), where the code shows it plainly."""
    lowest: int | None = None
    """Likewise the least value that it can give."""
    module: str = ""
    """The file that `line` is in, if a script drew through another."""


class Answer(NamedTuple):
    """How far a side had got when it took an ENTER."""

    printed: int
    draws: int
    line: int | None


class Frame(NamedTuple):
    """The devices at a request for a key, in whatever form is cheapest to keep and compare."""

    cells: bytes
    cursor: tuple[int, int] | None
    border: int
    printed: int


class Picture(NamedTuple):
    """The screen at a request for a key, with the line that wrote each character of each row."""

    screen: Screen
    authors: list[list[int | None]]
    line: int | None
    answers: int


@dataclass
class Trace:
    started: datetime
    outcome: Outcome = field(default=Outcome(Ending.FINISHED))
    obstacle: str = ""
    """Our words, if a limit or something that is not emulated stopped the run."""
    last_line: int | None = None
    visited: list[int] = field(default_factory=list)
    """The index of each statement that ran."""
    answers: list[Answer] = field(default_factory=list)
    readings: list[tuple[int, datetime]] = field(default_factory=list)
    """Each look at the clock, with the number of answers before it."""
    paper: bytearray = field(default_factory=bytearray)
    frames: list[Frame] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    transcript: Printed = field(default_factory=Printed)
    printout: Printed = field(default_factory=Printed)
    draws: list[Draw] = field(default_factory=list)
    draw_more: Callable[[], float] | None = None
    """The generator, as the run left it, if the draws were traced."""

    @property
    def error(self) -> str:
        """The message, if an error stopped the run."""
        return self.outcome.message if self.outcome.ending is Ending.ERROR else ""

    def answer_offsets(self) -> list[int]:
        """Where in the transcript each answer was entered."""
        return [min(answer.printed, self.transcript.size) for answer in self.answers]

    def cut_transcript_after(self, answers: int) -> None:
        if answers < len(self.answers):
            self.transcript.cut(self.answers[answers].printed)

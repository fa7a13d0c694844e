"""Comparing the random numbers that two sides drew."""

from dataclasses import dataclass

from retrobasic.verify.trace import Answer, Trace


@dataclass(frozen=True)
class Parting:
    """The first point at which the sides have drawn different counts of random numbers."""

    answers: int
    """How many answers had been typed by then."""
    original_draws: int
    port_draws: int
    line: int | None
    """The BASIC line of the first draw that the port lacks; else the line that was waiting."""
    port_line: int | None
    """The script's line, likewise."""


@dataclass(frozen=True)
class WrongRange:
    """A draw that the two sides spread over different numbers of values."""

    draw: int
    line: int | None
    choices: int
    port_line: int | None
    port_choices: int


def first_parting(original: Trace, port: Trace) -> Parting | None:
    for answers, (ours, theirs) in enumerate(zip(_stops(original), _stops(port), strict=False)):
        if ours.draws != theirs.draws:
            shared = min(ours.draws, theirs.draws)
            line = original.draws[shared].line if ours.draws > shared else ours.line
            port_line = port.draws[shared].line if theirs.draws > shared else theirs.line
            return Parting(answers, ours.draws, theirs.draws, line, port_line)
    return None


def _stops(trace: Trace) -> list[Answer]:
    return [*trace.answers, Answer(trace.transcript.size, len(trace.draws), trace.last_line)]


def wrong_ranges(original: Trace, port: Trace, parting: Parting | None) -> list[WrongRange]:
    """One for each pair of lines. Once the counts part, the draws no longer pair up."""
    paired = min(parting.original_draws, parting.port_draws) if parting else None
    found: dict[object, WrongRange] = {}
    pairs = zip(original.draws[:paired], port.draws, strict=False)
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours.choices and theirs.choices and ours.choices != theirs.choices:
            wrong = WrongRange(number, ours.line, ours.choices, theirs.line, theirs.choices)
            found.setdefault((ours.line, theirs.line), wrong)
    return list(found.values())

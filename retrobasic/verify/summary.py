"""A comparison in words, for the terminal and the web page alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from retrobasic.phrasing import counted, harmless, named_line
from retrobasic.verify.comparing import Comparison
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.draws import Parting, WrongRange
from retrobasic.verify.printed import Span


def marked(text: str, marks: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether it differs."""
    text, position = harmless(text), 0
    for start, end in sorted(marks):
        yield text[position:start], False
        yield text[max(start, position) : end], True
        position = max(end, position)
    yield text[position:], False


def sections(comparison: Comparison) -> Iterator[tuple[str, Counter[Difference]]]:
    """Behaviour has a section of its own, so that no amount of rewording can bury it.

    A difference that comes again and again is counted.
    """
    findings = comparison.findings
    groups = {
        "Behaviour": [each for each in findings if each.kind.is_behaviour],
        "Presentation": [each for each in findings if not each.kind.is_behaviour],
        "Accepted": [each for each in comparison.differences if each.accepted is not None],
    }
    for title, group in groups.items():
        if group:
            yield title, Counter(replace(difference, answers=0) for difference in group)


def label(difference: Difference, times: int) -> str:
    asides = ["printout"] if difference.place == "printout" else []
    if times > 1:
        asides.append(f"{times} times")
    return difference.kind + (f" ({', '.join(asides)})" if asides else "")


def headline(comparison: Comparison) -> str:
    if comparison.obstacle:
        return f"Could not judge: {comparison.obstacle}."
    findings = comparison.findings
    accepted = len(comparison.differences) - len(findings)
    aside = f"match: {comparison.match}" + (f"; {accepted:,} accepted" if accepted else "")
    if comparison.wrong_ranges:
        aside += f"; {counted(len(comparison.wrong_ranges), 'draw')} from another range"
    if not findings:
        return f"No differences ({aside})."
    kinds = Counter(difference.kind for difference in findings)
    listed = ", ".join(f"{kinds[kind]:,} {kind}" for kind in Kind if kind in kinds)
    return f"{counted(len(findings), 'difference')}: {listed} ({aside})."


def clues(comparison: Comparison) -> Iterator[str]:
    """What points to the cause."""
    if first := next((each for each in comparison.findings if each.kind.is_behaviour), None):
        after = counted(first.answers, "answer")
        yield f"Behaviour first differs at {_lines(first.line, first.port_line)}, after {after}."
    yield from map(range_clue, comparison.wrong_ranges)
    if comparison.parting:
        yield _parting(comparison.parting)
    elif comparison.findings:
        yield "The counts of random draws never part."


def range_clue(wrong: WrongRange) -> str:
    if wrong.lowest is None or wrong.port_lowest is None:
        ours, theirs = counted(wrong.choices, "value"), f"{wrong.port_choices:,}"
    else:
        ours = f"{wrong.lowest} to {wrong.lowest + wrong.choices - 1}"
        theirs = f"{wrong.port_lowest} to {wrong.port_lowest + wrong.port_choices - 1}"
    owner = harmless(wrong.port_module) or "the port's"
    return (
        f"Draw {wrong.draw} has another range: {ours} at line {wrong.line},"
        f" but {theirs} at {owner} line {wrong.port_line}."
    )


def _parting(parting: Parting) -> str:
    return (
        f"The counts of random draws first part at {_lines(parting.line, parting.port_line)},"
        f" after {counted(parting.answers, 'answer')}: the original has made"
        f" {parting.original_draws:,} and the port {parting.port_draws:,}."
    )


def _lines(line: int | None, port_line: int | None) -> str:
    return named_line(line) + (f" (the port's line {port_line})" if port_line else "")

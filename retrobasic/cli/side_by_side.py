"""A comparison in the terminal."""

from collections.abc import Mapping, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from retrobasic.verify import Comparison, Verdict, summary
from retrobasic.verify.differences import Difference
from retrobasic.verify.printed import Span

_COLOURS = {"Behaviour": "red", "Presentation": "yellow", "Accepted": "green"}
_UNWRAPPED = 1000  # columns; in a file or a pipe, a row stays whole for grep


def show(comparison: Comparison) -> None:
    """The gravest comes last, where it is still in view when the rest has scrolled away."""
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _UNWRAPPED
    for title, differences in reversed(list(summary.sections(comparison))):
        console.print(Text(title, f"bold {_COLOURS[title]}"))
        with console.capture() as table:
            console.print(_table(differences, _COLOURS[title]))
        rows = (row.rstrip() for row in table.get().splitlines())
        click.echo("\n".join(rows) + "\n", color=True)
    for clue in summary.clues(comparison):
        console.print(Text(clue, "bold"), soft_wrap=True)
    colour = "green" if comparison.verdict is Verdict.PASSED else "red"
    headline = summary.harmless(summary.headline(comparison))
    console.print(Text(headline, f"bold {colour}"), soft_wrap=True)


def _table(differences: Mapping[Difference, int], colour: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    has_script = any(difference.port_line for difference in differences)
    has_reasons = any(difference.accepted for difference in differences)
    headings = ["Kind", "Line", "Original", *["Line"] * has_script, "Port", *["Why"] * has_reasons]
    for heading in headings:
        table.add_column(heading, justify="right" if heading == "Line" else "left", overflow="fold")
    for difference, times in differences.items():
        table.add_row(
            Text(summary.label(difference, times), colour),
            "" if difference.line is None else str(difference.line),
            _marked(difference.original, difference.original_marks, colour),
            *[str(difference.port_line or "")] * has_script,
            _marked(difference.port, difference.port_marks, colour),
            *[Text(summary.harmless(difference.accepted or ""))] * has_reasons,
        )
    return table


def _marked(text: str, marks: Sequence[Span], colour: str) -> Text:
    if not text:
        return Text("(nothing)", "dim")
    parts = summary.marked(text, marks)
    return Text.assemble(*[(part, f"reverse {colour}" if mark else "") for part, mark in parts])

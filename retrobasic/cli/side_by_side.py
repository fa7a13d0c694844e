"""A comparison in the terminal."""

from collections.abc import Mapping, Sequence

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from retrobasic.phrasing import harmless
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
    headline = harmless(summary.headline(comparison))
    console.print(Text(headline, f"bold {colour}"), soft_wrap=True)


def _table(differences: Mapping[Difference, int], colour: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Kind", overflow="fold")
    table.add_column("Line", justify="right", overflow="fold")
    table.add_column("Original", overflow="fold")
    if has_script := any(difference.port_line for difference in differences):
        table.add_column("Line", justify="right", overflow="fold")
    table.add_column("Port", overflow="fold")
    if any(difference.accepted for difference in differences):
        table.add_column("Why", overflow="fold")
    for difference, times in differences.items():
        cells = [
            Text(summary.label(difference, times), colour),
            Text("" if difference.line is None else str(difference.line)),
            _marked(difference.original, difference.original_marks, colour),
        ]
        if has_script:
            cells.append(Text(str(difference.port_line or "")))
        cells.append(_marked(difference.port, difference.port_marks, colour))
        if difference.accepted:
            cells.append(Text(harmless(difference.accepted)))
        table.add_row(*cells)
    return table


def _marked(text: str, marks: Sequence[Span], colour: str) -> Text:
    if not text:
        return Text("(nothing)", "dim")
    parts = summary.marked(text, marks)
    return Text.assemble(*[(part, f"reverse {colour}" if mark else "") for part, mark in parts])

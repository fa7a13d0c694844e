"""Tables and bar charts in the terminal. Their text is never taken for markup."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import click

from retrobasic.wargames.figures import Chance

if TYPE_CHECKING:
    from rich.console import Console

_BAR_CELLS = 32
_EIGHTHS = " ▏▎▍▌▋▊▉"


def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def heading(text: str) -> None:
    click.echo()
    click.secho(text, bold=True)


def print_table(rows: Iterable[Sequence[str]], align: str, headings: Sequence[str] = ()) -> None:
    """`align` has a letter for each column: l for left, r for right, or b for bars."""
    from rich.table import Table

    table = Table(box=None, show_header=bool(headings), pad_edge=False)
    for place, letter in enumerate(align):
        table.add_column(
            headings[place] if headings else "",
            justify="right" if letter == "r" else "left",
            style="cyan" if letter == "b" else None,
            overflow="fold" if letter == "l" else "crop",
            no_wrap=letter != "l",
        )
    for row in rows:
        table.add_row(*row)
    _console().print(table)


def bar(chance: Chance, longest: Chance) -> str:
    cells, eighths = divmod(round(8 * _BAR_CELLS * chance / longest), 8)
    return "█" * cells + _EIGHTHS[eighths].strip() if _has_blocks() else "#" * cells


@cache
def _has_blocks() -> bool:
    return not _console().options.ascii_only

"""What `battle`, `alan` and `dice` have in common."""

import json
from collections.abc import Mapping

import click

from retrobasic.cli import options
from retrobasic.dialects import DIALECTS

_SHARED = [
    options.seed,
    click.option(
        "--machine",
        type=click.Choice(list(DIALECTS), case_sensitive=False),
        help="Roll with this machine's RND, not a modern generator.",
    ),
    click.option("--plot", type=options.FILE, metavar="FILE", help="Save the chart as a picture."),
    click.option("--json", "as_json", is_flag=True, help="Give the results as JSON."),
]


def dice_and_output(command: options.Command) -> options.Command:
    for option in reversed(_SHARED):
        command = option(command)
    return command


def print_json(report: Mapping[str, object]) -> None:
    """Exact fractions become numbers."""
    click.echo(json.dumps(report, indent=2, default=float))

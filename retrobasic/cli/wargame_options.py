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
    options.as_json,
]


def dice_and_output(command: options.Command) -> options.Command:
    return options.with_all(command, _SHARED)


def print_json(report: Mapping[str, object]) -> None:
    """Exact fractions become numbers."""
    click.echo(json.dumps(report, indent=2, default=float))

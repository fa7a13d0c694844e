"""`retrobasic convert`."""

from pathlib import Path

import click

from retrobasic.cli import options
from retrobasic.cli.messages import note
from retrobasic.listings.converting import FORMATS, convert


@click.command("convert")
@click.argument("program", metavar="IN")
@click.argument("output", metavar="OUT", type=options.FILE)
@click.option(
    "--format",
    "--to",
    "format_",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The default is tape if OUT ends in .p or .81, and otherwise text.",
)
@options.machine
@options.repair
def command(
    program: str, output: Path, format_: str | None, machine: str | None, repair: bool
) -> None:
    """Write the program IN to OUT as clean text, a GW-BASIC file or a ZX81 tape.

    \b
    Examples:
      retrobasic convert track track.p
      retrobasic convert randomizer DICE.BAS --format tokenised
    """
    for text in convert(program, output, format=format_, machine=machine, repair=repair):
        note(text)

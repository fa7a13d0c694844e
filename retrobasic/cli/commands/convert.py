"""`retrobasic convert`."""

import click

from retrobasic.cli import options
from retrobasic.cli.messages import note
from retrobasic.listings.converting import FORMATS, convert, converted


@click.command("convert")
@click.argument("program", metavar="IN")
@click.argument("output", metavar="OUT")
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
    program: str, output: str, format_: str | None, machine: str | None, repair: bool
) -> None:
    """Write the program IN to OUT as clean text, a GW-BASIC file or a ZX81 tape.

    An OUT of - is standard output.

    \b
    Examples:
      retrobasic convert track track.p
      retrobasic convert track -
      retrobasic convert randomizer DICE.BAS --format tokenised
    """
    if output == "-":
        data, notes, _ = converted(program, format_ or "text", machine, repair=repair)
        click.echo(data, nl=False)
    else:
        notes = convert(program, output, format=format_, machine=machine, repair=repair)
    for text in notes:
        note(text)

"""Our own words to the user. They go to standard error, apart from the results."""

import click

from retrobasic.phrasing import harmless


def note(text: str) -> None:
    click.echo(f"retrobasic: {harmless(text)}", err=True)

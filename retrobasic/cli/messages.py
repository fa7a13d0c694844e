"""Our own words to the user. They go to standard error, apart from the results."""

import click


def note(text: str) -> None:
    click.echo(f"retrobasic: {text}", err=True)

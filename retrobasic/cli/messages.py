"""Our own words to the user. They go to standard error, apart from the results."""

import click


def printable(text: str) -> str:
    """With nothing in it that a terminal would obey. Each character keeps its place."""
    return "".join([c if c.isprintable() else " " if c.isspace() else "?" for c in text])


def note(text: str) -> None:
    click.echo(f"retrobasic: {printable(text)}", err=True)

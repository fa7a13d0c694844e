"""`retrobasic rng`."""

import errno
import json
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import click

from retrobasic.cli import options
from retrobasic.cli.messages import note
from retrobasic.cli.options import FILE
from retrobasic.cli.plotting import figure_saved_to
from retrobasic.cli.rng_report import in_plain_words
from retrobasic.dialects import DIALECTS
from retrobasic.errors import RetrobasicError
from retrobasic.verify.quality import SAMPLE, examine_rng
from retrobasic.verify.streams import FORMATS, MOST_SIDES, stream


@click.command("rng")
@click.option(
    "--machine",
    type=click.Choice(list(DIALECTS), case_sensitive=False),
    required=True,
    help="Whose generator.",
)
@options.seed
@click.option(
    "--count",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"How many numbers: without it, no end, or {SAMPLE:,} for a test.",
)
@click.option(
    "--die", type=click.IntRange(2, MOST_SIDES), metavar="SIDES", help="Give INT(RND*SIDES)+1."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="text",
    help="As the machine prints them, as the generator's integers, or as raw bytes.",
)
@click.option("--test", is_flag=True, help="Report how good the numbers are instead.")
@click.option("--plot", type=FILE, metavar="FILE", help="Test, and draw the result too.")
@options.as_json
def command(
    machine: str,
    seed: int | None,
    count: int | None,
    die: int | None,
    form: str,
    test: bool,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Stream a machine's random numbers, or test them.

    \b
    Examples:
      retrobasic rng --machine gwbasic --seed 7 --count 10 --die 6
      retrobasic rng --machine ts1000 --test --plot dice.png
    """
    if test or plot:
        if form != "text":
            note("a test writes no numbers, so --format has no effect")
        _test(machine, seed, SAMPLE if count is None else count, die, plot, as_json)
    elif as_json:
        if count is None or form == "bytes":
            raise RetrobasicError("--json needs --test, or a --count of numbers that are not bytes")
        _write_json(stream(machine, seed, count, die, form))
    else:
        _write(stream(machine, seed, count, die, form))


def _write(chunks: Iterator[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.flush()
    except OSError as error:
        # A reader that has had enough is the usual end. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write_json(chunks: Iterator[bytes]) -> None:
    """A chunk at a time, since the count may be too large to hold."""
    click.echo('{"values": [', nl=False)
    separator = ""
    for chunk in chunks:
        numbers = [int(line) if line.isdigit() else float(line) for line in chunk.split()]
        click.echo(separator + ", ".join(map(json.dumps, numbers)), nl=False)
        separator = ", "
    click.echo("]}")


def _test(
    machine: str, seed: int | None, count: int, die: int | None, plot: Path | None, as_json: bool
) -> None:
    with figure_saved_to(plot) if plot else nullcontext() as figure:
        report = examine_rng(machine, count=count, seed=seed, die=die)
        if figure:
            from retrobasic.cli.rng_plot import draw  # numpy is slow to load

            draw(figure, report)
    click.echo(
        json.dumps(asdict(report), indent=2) if as_json else "\n".join(in_plain_words(report))
    )

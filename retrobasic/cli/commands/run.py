"""`retrobasic run`."""

from typing import Any

import click

from retrobasic.cli import options
from retrobasic.cli.messages import note
from retrobasic.cli.playing import RunOptions, play
from retrobasic.engine.ending import Ending, Outcome
from retrobasic.engine.machine import Machine
from retrobasic.errors import RetrobasicError
from retrobasic.listings.reading import read_listing


@click.command("run")
@click.argument("program", required=False)
@options.machine
@options.repair
@click.option("--goto", type=click.IntRange(0, 65535), metavar="LINE", help="Start at this line.")
@options.running
def command(
    program: str | None, machine: str | None, repair: bool, goto: int | None, **chosen: Any
) -> int:
    """Run PROGRAM, a file or a bundled name, on its machine's screen. Without one, switch on.

    \b
    Examples:
      retrobasic run randomizer
      retrobasic run track --terminal
      retrobasic run --machine ts1000
      retrobasic run game.bas --headless --keys keys.txt --seed 7 --screen last.png

    \b
    Exit status: 0 the program ended, 1 a BASIC error or Break, 2 a bad argument or file,
    3 the program still wanted a key, 4 a limit stopped it.
    """
    if program is None:
        if goto is not None:
            raise RetrobasicError("--goto needs a program")
        return play(machine or "gwbasic", "retrobasic", lambda _: None, RunOptions(**chosen))
    listing = read_listing(program, machine, repair=repair)
    for text in listing.notes:
        note(text)

    def load_and_run(computer: Machine) -> Outcome:
        computer.load(listing.program)
        loaded = computer.loop.programs
        outcome = computer.run(goto)
        # After a CHAIN or a LOAD, the listing's lines are not the ones that ran.
        if outcome.ending is Ending.ERROR and computer.loop.programs == loaded:
            from retrobasic.listings.explaining import explanation

            if text := explanation(listing, outcome.message):
                computer.devices.host.announce(text)
        return outcome

    return play(
        listing.machine, program, load_and_run, RunOptions(**chosen), listing.path, listing.home
    )

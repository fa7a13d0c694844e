"""`retrobasic alan`."""

import re
from pathlib import Path

import click

from retrobasic.cli.alan_report import AlanReport
from retrobasic.cli.alan_roller import roll_at_table
from retrobasic.cli.plotting import figure_saved_to
from retrobasic.cli.wargame_options import dice_and_output, print_json
from retrobasic.errors import RetrobasicError
from retrobasic.wargames import dice_source
from retrobasic.wargames.alan import March, article_target
from retrobasic.wargames.words import quoted


def _sides(text: str) -> list[int]:
    dice = [
        re.fullmatch(r"(?:1?d)?(\d{1,9})", word) for word in text.lower().replace(",", " ").split()
    ]
    if not dice or not all(dice):
        raise click.BadParameter(
            f"{quoted(text)} is not a die such as 6 or d6, or a list such as 6,6,8"
        )
    return [int(die[1]) for die in dice if die]


@click.command("alan")
@click.option(
    "--die",
    "dice",
    type=_sides,
    default="6",
    metavar="SIDES",
    help="The die, a d6 if left out; or each turn's, as in 6,6,8, where the last goes on.",
)
@click.option("--target", type=float, metavar="TOTAL", help="The total that must be exceeded.")
@click.option("--turn", type=int, metavar="TURN", help="Find the target for this turn.")
@click.option("--compare", is_flag=True, help="Set it beside four other ways to time an arrival.")
@click.option("--roll", is_flag=True, help="Roll turn by turn, asking for command points.")
@click.option("--buy", type=_sides, metavar="SIDES", help="The dice that 1, 2... points buy: 8,10.")
@dice_and_output
def command(
    dice: list[int],
    target: float | None,
    turn: int | None,
    compare: bool,
    roll: bool,
    buy: list[int] | None,
    seed: int | None,
    machine: str | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Time reinforcements by the Alan Roll: they come when a running total exceeds the target.

    \b
    Examples:
      retrobasic alan --die 6 --target 35
      retrobasic alan --die 6 --turn 10 --compare
      retrobasic alan --die 6,6,6,8,8,10 --target 35 --plot arrival.png
      retrobasic alan --turn 10 --roll
    """
    if turn is not None and target is None:
        target = article_target(dice, turn)
    elif turn is not None or target is None:
        raise RetrobasicError("give either --target or --turn, as in: alan --die 6 --turn 10")
    if buy and not roll:
        raise RetrobasicError("--buy goes with --roll")
    if compare and roll:
        raise RetrobasicError("choose --compare or --roll, not both")

    report = AlanReport(dice, target, turn, compare)
    if plot:
        with figure_saved_to(plot) as figure:
            report.draw(figure)
    if roll:
        march = March(dice, target, upgrades=buy, source=dice_source(machine, seed))
        rolled = roll_at_table(march, aside=as_json)
        if as_json:
            print_json(report.as_json() | rolled)
    elif as_json:
        print_json(report.as_json())
    else:
        report.print()

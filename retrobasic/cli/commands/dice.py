"""`retrobasic dice`."""

from pathlib import Path

import click

from retrobasic.cli import dice_report
from retrobasic.cli.plotting import figure_saved_to
from retrobasic.cli.wargame_options import dice_and_output, print_json
from retrobasic.errors import RetrobasicError
from retrobasic.wargames import DiceSource, dice_source
from retrobasic.wargames.udice import DiceSet, Pool, parse_pool, read_set
from retrobasic.wargames.udice.set_files import bundled_sets

_MOST_DICE_ROLLED = 100_000


@click.command("dice")
@click.argument("words", nargs=-1, metavar="[POOL]")
@click.option("--odds", "wants_odds", is_flag=True, help="Give the exact odds instead of a roll.")
@click.option(
    "--set",
    "sources",
    multiple=True,
    metavar="FILE.toml",
    help="Your own dice, or the name of a bundled set to look in first. Repeatable.",
)
@click.option("--rolls", type=click.IntRange(min=1), default=1, metavar="N", help="Roll N times.")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    metavar="N",
    help="List the N likeliest outcomes.",
)
@dice_and_output
def command(
    words: tuple[str, ...],
    wants_odds: bool,
    sources: tuple[str, ...],
    rolls: int,
    top: int,
    seed: int | None,
    machine: str | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Roll a pool of symbol and numeric dice, or give its odds. With no POOL, list the dice.

    \b
    Examples:
      retrobasic dice "3 example + 2d6"
      retrobasic dice "2 ability, 1 proficiency, 2 difficulty" --odds
      retrobasic dice "4 attack" --set mine.toml --odds --plot attack.png
    """
    sets = [read_set(source) for source in sources]
    text = " ".join(words)
    if not words:
        if wants_odds or plot:
            raise RetrobasicError('--odds and --plot need a pool, as in: dice "3 example + 2d6"')
        _list_sets(sets or list(bundled_sets().values()), as_json)
    elif wants_odds or plot:
        if rolls > 1:
            raise RetrobasicError("--rolls rolls the pool, so it cannot go with --odds or --plot")
        _give_odds(parse_pool(text, sets), " ".join(text.split()), top, plot, as_json)
    else:
        _roll(parse_pool(text, sets), rolls, dice_source(machine, seed), as_json)


def _list_sets(sets: list[DiceSet], as_json: bool) -> None:
    if as_json:
        print_json(dice_report.sets_as_json(sets))
    else:
        dice_report.print_sets(sets)


def _give_odds(pool: Pool, title: str, top: int, plot: Path | None, as_json: bool) -> None:
    odds = pool.odds()
    if plot:
        with figure_saved_to(plot) as figure:
            dice_report.draw_odds(figure, odds, title)
    if as_json:
        print_json(dice_report.odds_as_json(odds))
    else:
        dice_report.print_odds(odds, top)


def _roll(pool: Pool, times: int, source: DiceSource, as_json: bool) -> None:
    if times * len(pool.dice) > _MOST_DICE_ROLLED:
        raise RetrobasicError(
            f"--rolls {times} is over the limit of {_MOST_DICE_ROLLED:,} dice in all"
        )
    rolls = [pool.roll(source) for _ in range(times)]
    if as_json:
        print_json(dice_report.rolls_as_json(pool, rolls))
    else:
        dice_report.print_rolls(pool, rolls)

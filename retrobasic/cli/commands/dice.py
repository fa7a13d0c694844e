"""`retrobasic dice`."""

from pathlib import Path

import click

from retrobasic.cli import dice_report
from retrobasic.cli.plotting import figure_saved_to
from retrobasic.cli.wargame_options import dice_and_output, print_json
from retrobasic.errors import RetrobasicError
from retrobasic.wargames import dice_source
from retrobasic.wargames.udice import parse_pool, read_set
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
    if not words:
        if wants_odds or plot:
            raise RetrobasicError('--odds and --plot need a pool, as in: dice "3 example + 2d6"')
        known = sets or list(bundled_sets().values())
        if as_json:
            print_json(dice_report.sets_as_json(known))
        else:
            dice_report.print_sets(known)
        return

    pool = parse_pool(" ".join(words), sets)
    if wants_odds or plot:
        if rolls > 1:
            raise RetrobasicError("--rolls rolls the pool, so it cannot go with --odds or --plot")
        odds = pool.odds()
        if plot:
            with figure_saved_to(plot) as figure:
                dice_report.draw_odds(figure, odds, title=" ".join(" ".join(words).split()))
        if as_json:
            print_json(dice_report.odds_as_json(odds))
        else:
            dice_report.print_odds(odds, top)
        return

    if rolls * len(pool.dice) > _MOST_DICE_ROLLED:
        raise RetrobasicError(
            f"--rolls {rolls} is over the limit of {_MOST_DICE_ROLLED:,} dice in all"
        )
    source = dice_source(machine, seed)
    made = [pool.roll(source) for _ in range(rolls)]
    if as_json:
        print_json(dice_report.rolls_as_json(pool, made))
    else:
        dice_report.print_rolls(pool, made)

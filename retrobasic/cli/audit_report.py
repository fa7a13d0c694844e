"""An audit in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from retrobasic.phrasing import counted, harmless
from retrobasic.session import SEEDS
from retrobasic.verify.auditing import TOO_EASY, Audit, GameAudit

CAVEAT = (
    "Passing does not prove honesty: a cheat could have tried many starts and kept a lucky seed,"
    " or stopped the printout before a bad roll."
)


def in_plain_words(result: Audit) -> Iterator[str]:
    for place, game in enumerate(result.games, 1):
        names = [harmless(name) for name in (game.player, game.title) if name]
        yield f"Game {place}: {', '.join([*names, counted(game.rolls, 'roll')])}"
        yield from (f"  {sentence}" for sentence in _findings(game))
        yield ""
    yield CAVEAT


def _findings(game: GameAudit) -> Iterator[str]:
    sequences = f"of the {len(SEEDS):,} possible sequences"
    if not game.seeds:
        yield f"IMPOSSIBLE: none {sequences} fits. Roll {game.breaking_roll} breaks it."
        if game.misfits:
            yield f"Seed {game.nearest_seed} gives all the others:"
        else:
            yield "No sequence gets past that roll, but the false one may be any up to there."
        for roll in game.misfits:
            yield f"  roll {roll.number} reads {roll.printed}, but would have been {roll.expected}"
    elif game.chance > TOO_EASY:
        yield f"Too few rolls, so could not judge: they fit {len(game.seeds):,} {sequences}."
    else:
        seeds = ", ".join(map(str, game.seeds))
        yield f"Possible: the rolls fit {len(game.seeds)} {sequences} (seed {seeds})."
    if game.out_of_order:
        yield f"REPEATED OR OUT OF ORDER, as the program never prints: {_rolls(game.out_of_order)}."
    if game.missing:
        yield (
            f"MISSING: {_rolls(game.missing)}. Choosing to quit and then declining uses up a roll"
            " unseen; or a row was left out."
        )
    else:
        yield "No roll numbers are missing."
    yield f"The chance that an invented printout like this would pass is {_odds(game.chance)}."


def _rolls(numbers: Sequence[int]) -> str:
    spans = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        spans += [f"{run[0]}-{run[-1]}"] if len(run) > 3 else run
    return f"{'roll' if len(numbers) == 1 else 'rolls'} {', '.join(spans)}"


def _odds(chance: float) -> str:
    if chance > TOO_EASY:
        return f"{chance:.0%}"
    return f"1 in {1 / chance:,.0f}" if chance > 1e-12 else "less than 1 in 1,000,000,000,000"

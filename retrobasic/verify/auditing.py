"""`audit`: whether the randomizer could have made a printout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from retrobasic.errors import RetrobasicError
from retrobasic.session import SEEDS
from retrobasic.verify.printouts import Game, read_games
from retrobasic.verify.summary import counted, harmless
from retrobasic.verify.verdict import Verdict

TOO_EASY = 0.01
"""If an invented printout would pass more often than this, passing shows nothing."""
MOST_ROLLS = 40_000

CAVEAT = (
    "Passing does not prove honesty: a cheat could have tried many starts and kept a lucky seed,"
    " or stopped the printout before a bad roll."
)


class Misfit(NamedTuple):
    """A roll that is not what the sequence which fits the others would give."""

    number: int
    printed: int
    expected: int


@dataclass(frozen=True)
class GameAudit:
    player: str
    title: str
    rolls: int
    seeds: tuple[int, ...]
    """Those that give every roll, as `--seed` takes them."""
    breaking_roll: int | None
    """If there are none: the first misfit, or else the roll that ruled out the last seed."""
    nearest_seed: int | None
    misfits: tuple[Misfit, ...]
    """These two are given only if one seed fits the other rolls too well for chance."""
    missing: tuple[int, ...]
    out_of_order: tuple[int, ...]
    """Roll numbers that are no higher than the one before."""
    chance: float
    """That results invented with fair dice would pass. Past 64 rolls it is an upper bound."""

    @property
    def verdict(self) -> Verdict:
        if not self.seeds or self.out_of_order:
            return Verdict.FINDING
        if self.chance > TOO_EASY:
            return Verdict.UNJUDGED
        return Verdict.FINDING if self.missing else Verdict.PASSED


@dataclass(frozen=True)
class Audit:
    games: tuple[GameAudit, ...]

    @property
    def verdict(self) -> Verdict:
        verdicts = {game.verdict for game in self.games}
        return next(
            each for each in (Verdict.FINDING, Verdict.UNJUDGED, *Verdict) if each in verdicts
        )


def audit(printout: str) -> Audit:
    """Check the text of a printout, which may hold several games."""
    games = read_games(printout)
    if not games:
        raise RetrobasicError(
            "could not judge: the printout has no rolls (rows of a number, a type and a result)"
        )
    if sum(len(game.rolls) for game in games) > MOST_ROLLS:
        raise RetrobasicError(f"the printout holds more than the limit of {MOST_ROLLS:,} rolls")
    return Audit(tuple(map(_audited, games)))


def _audited(game: Game) -> GameAudit:
    from retrobasic.verify import sequences

    seeds, breaking = sequences.fitting_seeds(game.rolls)
    nearest = sequences.nearest_seed(game.rolls) if breaking else None
    misfits = []
    if nearest is not None:
        only = sequences.ALL_SEEDS[[nearest]]
        for roll in game.rolls:
            if (expected := int(sequences.results(roll, only)[0])) != roll.result:
                misfits.append(Misfit(roll.number, roll.result, expected))
    numbers = [roll.number for roll in game.rolls]
    return GameAudit(
        game.player,
        game.title,
        len(numbers),
        tuple(seeds.tolist()),
        misfits[0].number if misfits else breaking.number if breaking else None,
        nearest,
        tuple(misfits),
        tuple(sorted(set(range(1, max(numbers))) - set(numbers))),
        tuple(later for earlier, later in pairwise(numbers) if later <= earlier),
        sequences.chance_of_passing(game.rolls),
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
        for number, printed, expected in game.misfits:
            yield f"  roll {number} reads {printed}, but would have been {expected}"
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
    return f"roll{'s' * (len(numbers) > 1)} {', '.join(spans)}"


def _odds(chance: float) -> str:
    if chance > TOO_EASY:
        return f"{chance:.0%}"
    return f"1 in {1 / chance:,.0f}" if chance > 1e-12 else "less than 1 in 1,000,000,000,000"

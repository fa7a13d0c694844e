"""What `retrobasic dice` found out, as text, as JSON and as a picture."""

from collections import defaultdict
from itertools import islice
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

import click

from retrobasic.cli.charts import bar, heading, print_table
from retrobasic.wargames.figures import Chance, bins, percent, visible_span
from retrobasic.wargames.udice import NUMERIC, DiceSet, Odds, Pool, Roll

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOTHING = "(nothing)"
_MOST_BARS = 30
_MOST_SEPARATE_BARS = 200


def print_sets(sets: list[DiceSet]) -> None:
    rows = [[each.name, ", ".join(each.dice), each.about] for each in sets]
    print_table(rows, "lll", ["Set", "Dice", "About"])


def sets_as_json(sets: list[DiceSet]) -> dict[str, Any]:
    return {"sets": [{"name": s.name, "about": s.about, "dice": list(s.dice)} for s in sets]}


def print_rolls(pool: Pool, rolls: list[Roll]) -> None:
    """A line for each. A single roll also shows its faces."""
    for roll in rolls:
        click.echo(roll.text or _NOTHING)
    if len(rolls) == 1:
        faces = defaultdict(list)
        for die, face in zip(pool.dice, rolls[0].faces, strict=True):
            faces[die.name].append(f"[{face}]")
        for name, shown in faces.items():
            click.echo(f"  {name}: {' '.join(shown)}")


def rolls_as_json(pool: Pool, rolls: list[Roll]) -> dict[str, Any]:
    return {
        "dice": [die.name for die in pool.dice],
        "relationships": [relationship.name for relationship in pool.relationships],
        "rolls": [
            {
                "text": each.text,
                "totals": list(each.totals.values()),
                "faces": list(map(str, each.faces)),
            }
            for each in rolls
        ],
    }


def print_odds(odds: Odds, top: int) -> None:
    if odds.relationships != (NUMERIC,):  # for plain numbers, the chart below says it all
        texts = odds.texts()
        shown = dict(islice(texts.items(), top))
        rows = [[percent(chance), text or _NOTHING] for text, chance in shown.items()]
        if len(texts) > top:
            rows.append(
                [percent(1 - sum(shown.values())), f"{len(texts) - top:,} more (see --top)"]
            )
        print_table(rows, "rl", ["Chance", "Outcome"])
    for relationship in odds.relationships:
        totals = odds.totals(relationship)
        summary = f"mean {float(odds.mean(relationship)):z.2f}, from {min(totals)} to {max(totals)}"
        heading(f"{relationship.name}: {summary}")
        bars = bins(totals, _MOST_BARS)
        longest = max(chance for _, chance in bars)
        lowest = visible_span(totals).start
        at_least: Chance = sum(p for total, p in totals.items() if total >= lowest)
        rows = []
        for label, chance in bars:
            rows.append([label, percent(chance), percent(at_least), bar(chance, longest)])
            at_least -= chance
        print_table(rows, "rrrb", ["Total", "Chance", "At least", ""])


def odds_as_json(odds: Odds) -> dict[str, Any]:
    return {
        "outcomes": [{"text": text, "probability": p} for text, p in odds.texts().items()],
        "relationships": [
            {
                "name": each.name,
                "mean": odds.mean(each),
                "totals": [{"total": n, "probability": p} for n, p in odds.totals(each).items()],
            }
            for each in odds.relationships
        ],
    }


def draw_odds(figure: "Figure", odds: Odds, title: str) -> None:
    """A chart for each relationship."""
    figure.suptitle(title)
    columns = ceil(sqrt(len(odds.relationships)))
    for place, relationship in enumerate(odds.relationships, start=1):
        axes = figure.add_subplot(ceil(len(odds.relationships) / columns), columns, place)
        totals = odds.totals(relationship)
        span = visible_span(totals)
        shown = {total: 100 * float(chance) for total, chance in totals.items() if total in span}
        if len(span) <= _MOST_SEPARATE_BARS:
            axes.bar(list(shown), list(shown.values()))
        else:
            axes.vlines(list(shown), 0, list(shown.values()))
        axes.set(xlabel=relationship.name, ylabel="Chance, %", ylim=(0, None))
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)

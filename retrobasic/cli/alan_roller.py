"""The Alan Roll at the table: one question and one roll a turn."""

import sys
from dataclasses import asdict
from typing import Any

import click

from retrobasic.wargames.alan import March
from retrobasic.wargames.figures import percent


def roll_at_table(march: March, aside: bool) -> dict[str, Any]:
    """Play until the troops arrive or the player stops. `aside` keeps standard output clear."""
    click.echo(f"The troops come when the total reaches {march.needed}.", err=aside)
    while not march.arrived and (points := _ask_for_points(march)) is not None:
        turn = march.roll(points)
        rest = "The troops arrive!" if march.arrived else f"{march.needed} to go."
        click.echo(
            f"Turn {turn.number}: the d{turn.sides} shows {turn.score}, total {turn.total}. {rest}",
            err=aside,
        )
    spent = sum(turn.points for turn in march.turns)
    ending = "Arrived on" if march.arrived else "Still on the way after"
    click.echo(f"{ending} turn {len(march.turns)}. Command points spent: {spent}.", err=aside)
    return {"arrived": march.arrived, "rolls": [asdict(turn) for turn in march.turns]}


def _ask_for_points(march: March) -> int | None:
    """None if the player has left."""
    offers = [
        f"{points} = d{sides}"
        + (f" ({percent(chance)})" if (chance := march.chance(points)) else "")
        for points, sides in enumerate(march.choices)
    ]
    answers = {"": 0, "q": None, "quit": None} | {str(n): n for n in range(len(offers))}
    while True:
        question = f"Points for turn {len(march.turns) + 1}? {', '.join(offers)}, q = stop [0]: "
        click.echo(question, nl=False, err=True)
        line = sys.stdin.buffer.readline().decode("utf-8-sig", "replace") if sys.stdin else ""
        if not (line and sys.stdin.isatty()):
            click.echo(err=True)  # no Enter key has ended the question's line
        if not line:
            return None
        if (answer := line.strip().lower()) in answers:
            return answers[answer]
        click.echo(f"Type a number from 0 to {len(offers) - 1}, or q.", err=True)

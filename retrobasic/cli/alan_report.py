"""What `retrobasic alan` found out, as text, as JSON and as a picture."""

from itertools import accumulate
from typing import TYPE_CHECKING, Any

import click

from retrobasic.cli.charts import bar, heading, print_table
from retrobasic.wargames.alan import Method, arrival, other_methods, target_for_mean
from retrobasic.wargames.alan.methods import method_of
from retrobasic.wargames.figures import percent, visible_span

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class AlanReport:
    def __init__(self, dice: list[int], target: float, turn: int | None, compare: bool) -> None:
        self.dice = dice
        self.target = int(target) if float(target).is_integer() else target
        self.times = arrival(dice, self.target)
        self.so_far = dict(
            zip(self.times.chances, accumulate(self.times.chances.values()), strict=True)
        )
        self.turn = turn or self.times.likeliest
        self.true_target = target_for_mean(dice, turn) if turn else None
        self.true_mean = None if self.true_target is None else arrival(dice, self.true_target).mean
        ours = method_of("Alan Roll", "roughly when", self.times)
        self.methods = [ours, *other_methods(self.turn)] if compare else []

    def as_json(self) -> dict[str, Any]:
        report: dict[str, Any] = {"dice": self.dice, "target": self.target}
        for name in "mean", "earliest", "latest", "likeliest", "median", "deviation":
            report[name] = getattr(self.times, name)
        if self.true_target is not None:
            report["nearest"] = {"target": self.true_target, "mean": self.true_mean}
        report["turns"] = [
            {"turn": turn, "probability": chance, "cumulative": self.so_far[turn]}
            for turn, chance in self.times.chances.items()
        ]
        if self.methods:
            report["methods"] = [self._method_json(method) for method in self.methods]
        return report

    def print(self) -> None:
        times = self.times
        click.echo(self._title())
        click.echo(
            f"Mean turn {float(times.mean):.2f} (standard deviation {times.deviation:.2f}),"
            f" likeliest {times.likeliest}, median {times.median}"
        )
        click.echo(f"Earliest turn {times.earliest}, latest {times.latest}")
        if self.true_mean is not None:
            heading(f"Targets for turn {self.turn}")
            rows = [
                ["By the article's rule", str(self.target), f"mean turn {float(times.mean):.2f}"],
                [
                    "By the true mean",
                    str(self.true_target),
                    f"mean turn {float(self.true_mean):.2f}",
                ],
            ]
            print_table(rows, "lrl")
        click.echo()
        self._print_turns()
        if self.methods:
            click.echo()
            self._print_methods()

    def draw(self, figure: "Figure") -> None:
        axes = figure.subplots()
        span = visible_span(self.times.chances)
        turns = range(1, span.stop + 1) if self.methods else span
        axes.set(title=self._title(), xlabel="Turn")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
        for method in self.methods:
            chances = [100 * float(method.by(turn)) for turn in turns]
            axes.plot(turns, chances, marker=".", label=method.name)
        if self.methods:
            axes.set_ylabel("Arrived by the turn, %")
            axes.legend()
        else:
            axes.bar(turns, [100 * float(self.times.on(turn)) for turn in turns])
            axes.set_ylabel("Arrives on the turn, %")

    def _title(self) -> str:
        dice = ", ".join(f"d{sides}" for sides in self.dice)
        if len(self.dice) > 1:
            dice += " from then on"
        return f"Alan Roll with {dice}: target {self.target}"

    def _print_turns(self) -> None:
        """Each thin tail shares one row."""
        times, span = self.times, visible_span(self.times.chances)
        early, late = range(times.earliest, span.start), range(span.stop, times.latest + 1)
        rows = []
        for turns in filter(None, [early, *(range(turn, turn + 1) for turn in span), late]):
            by_then = self.so_far[turns[-1]]
            chance = by_then - self.so_far.get(turns.start - 1, 0)
            label = f"{turns[0]} to {turns[-1]}" if len(turns) > 1 else str(turns[0])
            rows.append(
                [label, percent(chance), percent(by_then), bar(chance, times.on(times.likeliest))]
            )
        print_table(rows, "rrrb", ["Turn", "On it", "By it", ""])

    def _print_methods(self) -> None:
        rows = [
            [
                method.name,
                _turns_of(method),
                f"{float(method.mean):.2f}",
                f"{method.deviation:.2f}",
                percent(method.by(self.turn)),
                method.players_know,
            ]
            for method in self.methods
        ]
        headings = ["Method", "Turns", "Mean", "S.d.", f"By {self.turn}", "Players know"]
        print_table(rows, "lrrrrl", headings)

    def _method_json(self, method: Method) -> dict[str, Any]:
        figures = {
            key: getattr(method, key) for key in ("name", "earliest", "latest", "mean", "deviation")
        }
        return figures | {"turn": self.turn, "cumulative": method.by(self.turn)}


def _turns_of(method: Method) -> str:
    if method.latest == method.earliest:
        return str(method.earliest)
    return (
        f"{method.earliest} to {method.latest}" if method.latest else f"{method.earliest} onwards"
    )

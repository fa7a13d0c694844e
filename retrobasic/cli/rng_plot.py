"""The picture behind `rng --test --plot`."""

import math
from typing import TYPE_CHECKING

import numpy as np

from retrobasic.dialects import DIALECTS
from retrobasic.verify import RngReport
from retrobasic.verify.congruence import model_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DOTS = 1500


def draw(figure: "Figure", report: RngReport) -> None:
    figure.suptitle(f"{DIALECTS[report.machine].title}: RND, period {report.period:,}")
    evenness, lattice = figure.subplots(1, 2)

    names = [f"d{test.sides}" for test in report.dice]
    freedom = np.array([test.sides - 1 for test in report.dice])
    evenness.bar(names, np.array([test.chi_square for test in report.dice]) / freedom)
    evenness.axhline(1, color="black", linestyle="--", label="a fair die, on average")
    evenness.set(
        title=f"Unevenness over {report.count:,} rolls", ylabel="chi-square per degree of freedom"
    )
    evenness.legend()

    # The whole cycle's pairs make a lattice, which shows in a corner that holds few enough.
    model = model_of(report.machine)
    corner = math.isqrt(_DOTS * model.scale)
    states = np.arange(corner)
    following = model.step.applied(states)
    shown = following < corner
    lattice.scatter(states[shown] / model.scale, following[shown] / model.scale, s=2)
    lattice.set(
        title=f"Serial correlation {report.serial_correlation:+.4f}; pairs, magnified",
        xlabel="a number (true chance would show no pattern)",
        ylabel="the next number",
    )

"""Measuring a sample of a generator's states, and its whole cycle."""

from typing import NamedTuple

import numpy as np

from retrobasic.verify.congruence import Integers, faces, model_of

_PAIRED_SIDES = 100


class Cycle(NamedTuple):
    period: int
    lowest_bit_alternates: bool
    correlation: float
    impossible_pairs: int


def face_counts(machine: str, sides: int, states: Integers) -> tuple[int, ...]:
    return tuple(np.bincount(faces(machine, sides, states), minlength=sides).tolist())


def serial_correlation(states: Integers) -> float:
    return float(np.corrcoef(states[:-1], states[1:])[0, 1])


def whole_cycle(machine: str, start: int) -> Cycle:
    """Walk until the first state comes round again, holding only a block at a time."""
    model = model_of(machine)
    middle = (model.scale - 1) / 2
    seen = np.zeros((_PAIRED_SIDES, _PAIRED_SIDES), bool)
    period, alternates, products, squares = 0, True, 0.0, 0.0
    for block in model.step.blocks(start):
        returns = np.flatnonzero(block == start)
        states = block[: returns[0] + 1] if returns.size else block
        following = model.step.applied(states)
        period += len(states)
        alternates = alternates and bool(((states ^ following) & 1).all())
        seen[faces(machine, _PAIRED_SIDES, states), faces(machine, _PAIRED_SIDES, following)] = True
        products += float(((states - middle) * (following - middle)).sum())
        squares += float(((states - middle) ** 2).sum())
        if returns.size:
            break
    return Cycle(period, alternates, products / squares, int(seen.size - seen.sum()))

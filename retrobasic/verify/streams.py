"""`rng`: a machine's random numbers, in bulk."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from retrobasic.errors import RetrobasicError
from retrobasic.session import SEEDS, whole_number

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from retrobasic.verify.congruence import Integers

FORMATS = ("text", "state", "bytes")
MOST_SIDES = 10_000
LONGEST_ARRAY = 10_000_000

_LINES_AT_ONCE = 2048  # few enough that a reader gets the first of them promptly


def random_numbers(
    machine: str, count: int, *, seed: int | None = None, die: int | None = None
) -> NDArray[np.float64] | Integers:
    """The first values of RND or, with `die`, of INT(RND*die)+1."""
    from retrobasic.verify.congruence import faces, model_of

    states = first_states(machine, count, seed)
    sides = checked_sides(die)
    return faces(machine, sides, states) + 1 if sides else states / model_of(machine).scale


def first_states(machine: str, count: int, seed: int | None) -> Integers:
    import numpy as np

    wanted = whole_number("the count", count, 0, LONGEST_ARRAY) or 0
    return np.concatenate([np.zeros(0, np.int64), *_states(machine, seed, wanted)])


def checked_sides(die: int | None) -> int | None:
    return whole_number("a die's sides", die, 2, MOST_SIDES)


def stream(
    machine: str, seed: int | None, count: int | None, die: int | None, form: str
) -> Iterator[bytes]:
    """What `retrobasic rng` writes. Without a count it never ends."""
    import numpy as np

    from retrobasic.verify.congruence import faces, model_of

    model, sides = model_of(machine), checked_sides(die)
    if sides and (form == "state" or (form == "bytes" and sides > 255)):
        raise RetrobasicError("a die's rolls can be text or, up to 255 sides, bytes")
    width = 1 if sides else model.scale.bit_length() // 8
    for states in _states(machine, seed, count):
        values = faces(machine, sides, states) + 1 if sides else states
        if form == "bytes":
            yield values.astype(">u4").view(np.uint8).reshape(-1, 4)[:, -width:].tobytes()
            continue
        for start in range(0, len(values), _LINES_AT_ONCE):
            some = values[start : start + _LINES_AT_ONCE]
            if sides or form == "state":
                lines = map(str, some.tolist())
            else:
                lines = map(model.printed, (some / model.scale).tolist())
            yield ("\n".join(lines) + "\n").encode()


def _states(machine: str, seed: int | None, count: int | None) -> Iterator[Integers]:
    from retrobasic.verify.congruence import model_of

    model = model_of(machine)
    blocks = model.step.blocks(model.start(whole_number("seed", seed, 0, SEEDS[-1])))
    while count is None or count > 0:
        block = next(blocks)[:count]
        yield block
        if count is not None:
            count -= len(block)

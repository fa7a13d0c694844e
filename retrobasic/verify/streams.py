"""`rng`: a machine's random numbers, in bulk."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from retrobasic.errors import RetrobasicError
from retrobasic.session import whole_number

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from retrobasic.verify.congruence import Integers

FORMATS = ("text", "state", "bytes")
MOST_SIDES = 10_000
LONGEST_ARRAY = 10_000_000

_LARGEST_BYTE = 255
_LINES_AT_ONCE = 2048  # few enough that a reader gets the first of them promptly


def random_numbers(
    machine: str, count: int, *, seed: int | None = None, die: int | None = None
) -> NDArray[np.float64] | Integers:
    """The first values of RND or, with `die`, of INT(RND*die)+1."""
    from retrobasic.verify.congruence import faces, first_states, model_of

    states = first_states(machine, seed, checked_count(count))
    sides = checked_sides(die)
    return faces(machine, sides, states) + 1 if sides else states / model_of(machine).scale


def checked_count(count: int) -> int:
    return whole_number("the count", count, 0, LONGEST_ARRAY) or 0


def checked_sides(die: int | None) -> int | None:
    return whole_number("a die's sides", die, 2, MOST_SIDES)


def stream(
    machine: str, seed: int | None, count: int | None, die: int | None, form: str
) -> Iterator[bytes]:
    """What `retrobasic rng` writes. Without a count it never ends.

    This is no generator, so that a bad argument is refused before anything has been written.
    """
    from retrobasic.verify.congruence import faces, model_of, state_blocks

    model, sides = model_of(machine), checked_sides(die)
    if sides and (form == "state" or (form == "bytes" and sides > _LARGEST_BYTE)):
        raise RetrobasicError(f"a die's rolls can be text or, up to {_LARGEST_BYTE} sides, bytes")
    blocks = state_blocks(machine, seed, count)
    if sides:
        blocks = (faces(machine, sides, states) + 1 for states in blocks)
    if form == "bytes":
        width = 1 if sides else model.scale.bit_length() // 8
        return (_low_bytes(block, width) for block in blocks)
    if sides or form == "state":
        return _lines(blocks, str)
    return _lines(blocks, lambda state: model.printed(state / model.scale))


def _low_bytes(values: Integers, width: int) -> bytes:
    return values.astype(">u4").view("u1").reshape(-1, 4)[:, -width:].tobytes()


def _lines(blocks: Iterator[Integers], spell: Callable[[int], str]) -> Iterator[bytes]:
    for block in blocks:
        for start in range(0, len(block), _LINES_AT_ONCE):
            values = block[start : start + _LINES_AT_ONCE].tolist()
            yield ("\n".join(map(spell, values)) + "\n").encode()

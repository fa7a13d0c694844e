"""The variables. Compiled code finds each by its slot in one list."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

from retrobasic.gwbasic.arrays import NO_ARRAY, Array
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.values import BLANK, SIZE
from retrobasic.gwbasic.vocabulary import TYPE_BY_MARK, Type

ALL_SINGLE = "!" * 26
"""The DEFtype table of a new run: the type mark that each first letter implies."""

_IMPLIED_BOUND = 10
_SIGNIFICANT_LENGTH = 40


def full_name(name: str, implied_marks: str) -> str:
    """A name with its type mark, such as `ROLL%`."""
    mark = name[-1] if name[-1] in TYPE_BY_MARK else implied_marks[ord(name[0]) - ord("A")]
    return name.removesuffix(mark)[:_SIGNIFICANT_LENGTH] + mark


def type_of(name: str) -> Type:
    """The type of `ROLL%`, or of the elements of `ROLL%()`."""
    return TYPE_BY_MARK[name.removesuffix("()")[-1]]


class Slots:
    """Numbers the names in a program. Every run of the program shares it."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[str, int] = {}

    def number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]


class Variables:
    def __init__(self, slots: Slots, room: int) -> None:
        self.values: list[Any] = []
        self.slots = slots
        self._room = room
        self.clear()

    def clear(self) -> None:
        self.values.clear()
        self.created: dict[int, int] = {}
        """The slots that hold a variable, in order of creation, and the bytes that each takes."""
        self.implied_marks = ALL_SINGLE
        self.option_base: int | None = None

    def prepare(self, assigned: Iterable[int]) -> None:
        """Before a statement first runs: have every slot, and create the scalars that it sets."""
        for name in self.slots.names[len(self.values) :]:
            self.values.append(NO_ARRAY if name.endswith("()") else BLANK[type_of(name)])
        for slot in assigned:
            if slot not in self.created:
                self._create(slot, SIZE[type_of(self.slots.names[slot])])

    def dimension(self, slot: int, bounds: Sequence[int]) -> Array:
        if self.values[slot] is not NO_ARRAY:
            raise BasicError(Code.DUPLICATE_DEFINITION)
        require(min(bounds) >= 0)
        base = self.option_base or 0
        if min(bounds) < base:
            raise BasicError(Code.SUBSCRIPT_OUT_OF_RANGE)
        sizes = [bound + 1 - base for bound in bounds]
        type_ = type_of(self.slots.names[slot])
        self._create(slot, 3 + 2 * len(sizes) + prod(sizes) * SIZE[type_])
        self.option_base = base
        array = self.values[slot] = Array(sizes, base, [BLANK[type_]] * prod(sizes), SIZE[type_])
        return array

    def erase(self, slot: int) -> None:
        require(self.values[slot] is not NO_ARRAY)
        self.values[slot] = NO_ARRAY
        del self.created[slot]

    def locate(self, slot: int, *subscripts: int) -> tuple[Array, int]:
        """An element's array and its place there. An array that is not there yet is made."""
        array = self.values[slot]
        if array is NO_ARRAY:
            require(min(subscripts) >= 0)
            array = self.dimension(slot, [_IMPLIED_BOUND] * len(subscripts))
        offset, stride = 0, 1
        for subscript, size in zip(subscripts, array.sizes, strict=False):
            if not 0 <= subscript - array.base < size:
                break
            offset += (subscript - array.base) * stride
            stride *= size
        else:
            if len(subscripts) == len(array.sizes):
                return array, offset
        require(min(subscripts) >= 0)
        raise BasicError(Code.SUBSCRIPT_OUT_OF_RANGE)

    def _create(self, slot: int, size: int) -> None:
        bare_name = self.slots.names[slot].removesuffix("()")[:-1]
        size += 2 + max(len(bare_name), 2)
        if sum(self.created.values()) + size > self._room:
            raise BasicError(Code.OUT_OF_MEMORY)
        self.created[slot] = size

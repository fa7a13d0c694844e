"""Arrays, and their bytes."""

from collections.abc import Sequence
from typing import Any

from retrobasic.gwbasic.numbers.binary import pack, unpack


class Array:
    """The first subscript runs fastest, as in the machine's memory."""

    __slots__ = ("_odd_zeros", "base", "cell_size", "cells", "sizes", "vector_length")

    def __init__(self, sizes: Sequence[int], base: int, cells: list[Any], cell_size: int) -> None:
        self.sizes = sizes
        self.base = base
        self.cells = cells
        self.cell_size = cell_size
        self.vector_length = len(cells) if len(sizes) == 1 else 0
        """Lets compiled code check a lone subscript with one comparison."""
        # A float whose exponent is 0 is zero whatever its other bytes, but a picture needs them.
        self._odd_zeros: dict[int, bytes] = {}

    @property
    def byte_size(self) -> int:
        return len(self.cells) * self.cell_size

    def read_bytes(self, start: int, count: int) -> bytes:
        """Part of a numeric array as memory holds it, cut short at the array's end."""
        first, skipped = divmod(start, self.cell_size)
        cells = self.cells[first : -(-(start + count) // self.cell_size)]
        data = b"".join(
            pack(cell) if cell else self._odd_zeros.get(position, bytes(self.cell_size))
            for position, cell in enumerate(cells, first)
        )
        return data[skipped : skipped + count]

    def write_bytes(self, start: int, data: bytes) -> None:
        """Overwrite part of a numeric array. The data must fit."""
        size = self.cell_size
        first, skipped = divmod(start, size)
        data = self.read_bytes(first * size, skipped) + data
        data += self.read_bytes(first * size + len(data), -len(data) % size)
        for position, offset in enumerate(range(0, len(data), size), first):
            cell = data[offset : offset + size]
            self.cells[position] = unpack(cell)
            if not self.cells[position]:
                self._odd_zeros[position] = cell


NO_ARRAY = Array((), 0, [], 1)
"""Stands in an array's slot until the array is made."""

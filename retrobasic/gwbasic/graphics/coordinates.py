"""Points and rectangles on the screen, and WINDOW's own coordinates."""

from typing import NamedTuple

from retrobasic.gwbasic.errors import SILENT
from retrobasic.gwbasic.numbers import single

Point = tuple[int, int]
"""Pixels from the screen's left and top."""


class Rectangle(NamedTuple):
    """All four edges are inside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def between(cls, first: Point, second: Point) -> "Rectangle":
        (left, right), (top, bottom) = map(sorted, zip(first, second, strict=True))
        return cls(left, top, right, bottom)

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    def holds(self, x: int, y: int) -> bool:
        left, top, right, bottom = self
        return left <= x <= right and top <= y <= bottom

    def encloses(self, other: "Rectangle") -> bool:
        return self.holds(other.left, other.top) and self.holds(other.right, other.bottom)


class Axis(NamedTuple):
    """One of WINDOW's axes: its values at the viewport's first and last pixels."""

    first: float
    last: float

    def pixels(self, distance: float, size: int) -> float:
        return distance * (size - 1) / (self.last - self.first)

    def pixel_of(self, value: float, size: int) -> float:
        return self.pixels(value - self.first, size)

    def value_of(self, pixel: float, size: int) -> float:
        """In the machine's own arithmetic, since a program can print the result."""
        if self.last < self.first:
            return Axis(self.last, self.first).value_of(size - 1 - pixel, size)
        scale = single.divide(size - 1.0, single.subtract(self.last, self.first, SILENT), SILENT)
        return single.add(single.divide(pixel, scale, SILENT), self.first, SILENT)

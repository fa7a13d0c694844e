"""Every keyword, by topic. Importing a module here puts its keywords into the vocabulary."""

from retrobasic.gwbasic.keywords import (
    assignment,
    clock,
    control,
    data,
    keyboard,
    loops,
    mathematics,
    printing,
    screen,
    strings,
    trapping,
)

__all__ = [
    "assignment",
    "clock",
    "control",
    "data",
    "keyboard",
    "loops",
    "mathematics",
    "printing",
    "screen",
    "strings",
    "trapping",
]

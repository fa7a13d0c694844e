"""Every keyword, by topic. Importing a module here puts its keywords into the vocabulary."""

from retrobasic.gwbasic.keywords import (
    assignment,
    clock,
    colours,
    control,
    data,
    drawing,
    keyboard,
    loops,
    mathematics,
    modes,
    printing,
    screen,
    strings,
    trapping,
    viewport,
)

__all__ = [
    "assignment",
    "clock",
    "colours",
    "control",
    "data",
    "drawing",
    "keyboard",
    "loops",
    "mathematics",
    "modes",
    "printing",
    "screen",
    "strings",
    "trapping",
    "viewport",
]

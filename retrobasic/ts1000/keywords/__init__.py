"""Every keyword, by topic. Importing a module here puts its keywords into the vocabulary."""

from retrobasic.ts1000.keywords import (
    assignment,
    control,
    keyboard,
    mathematics,
    printing,
    strings,
    system,
    tapes,
)

__all__ = [
    "assignment",
    "control",
    "keyboard",
    "mathematics",
    "printing",
    "strings",
    "system",
    "tapes",
]

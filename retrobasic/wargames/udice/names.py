"""Which names a die may have, and which spellings count as the same name."""

import re

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.words import folded

_WORD = r"[^\W\d][\w'’]*"
NAME = rf"{_WORD}(?:[ -]{_WORD})*"
"""Every word starts with a letter, so that a count or a minus sign always ends a name."""


def die_key(name: str) -> str:
    return re.sub(r"[\W_]", "", folded(name, "a name"))


def check_die_name(name: str) -> None:
    if not re.fullmatch(NAME, folded(name, "a name")) or not die_key(name):
        raise RetrobasicError(
            "a die's name must be words that start with letters, joined by spaces or hyphens"
        )

"""Standing in for characters that a machine lacks."""

import unicodedata
from collections.abc import Container, Mapping

# Each character is followed by its stand-ins, best first.
_STAND_INS = {
    lacking: stand_ins
    for characters, stand_ins in {
        "‘’‚′´`'": "',",
        "“”„″": "'`",
        "‐‑‒–—―−_~¯": "-",
        "\t\xa0": " ",
        "!": ".",
        "&": "+",
        "[{": "(",
        "]}": ")",
        "|\\%": "/",
        "•": "*",
        "β": "ß",
        "μ": "µ",
    }.items()
    for lacking in characters
}
TYPESET_OPERATORS = {
    "≠": "<>",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "÷": "/",
    "²": "^2",
    "³": "^3",
    "↑": "^",
}


def lookalike(character: str, available: Container[str]) -> str:
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    choices = [*_STAND_INS.get(character, ""), TYPESET_OPERATORS.get(character), bare]
    return next((each for each in choices if each and all(c in available for c in each)), "?")


def replacement_notes(machine: str, lacked: Mapping[str, tuple[int, str]]) -> list[str]:
    """`lacked` gives each character's first line and its stand-in."""
    changes = [f"{old!r} by {new!r} (line {line})" for old, (line, new) in lacked.items()]
    more = f", and {len(changes) - 5} more" if changes[5:] else ""
    return [f"replaced what {machine} lacks: {', '.join(changes[:5])}{more}"] if changes else []

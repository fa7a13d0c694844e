"""Small pieces of wording that reports and messages share."""

_STAND_IN = "\N{REPLACEMENT CHARACTER}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def harmless(text: str) -> str:
    """The same length, with nothing that a terminal or a browser would act on."""
    return "".join(
        [each if each.isprintable() else " " if each.isspace() else _STAND_IN for each in text]
    )


def named_line(line: int | None) -> str:
    """A difference has no line if the original had printed nothing."""
    return "the start" if line is None else f"line {line}"

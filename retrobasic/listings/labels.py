"""Numbering a listing that has `@name:` labels in place of line numbers."""

import re

from retrobasic.listings.shapes import code_in

_LABEL = re.compile(r"\s*(@\w+):")
_USE = re.compile(r"(?<!\\)@\w+")
_STEP = 2  # small, so that a long program stays within the TS1000's line numbers
_FIRST = 10


def has_labels(rows: list[str]) -> bool:
    return any(map(_LABEL.match, rows)) and not any(row[:1].isdigit() for row in rows)


def numbered_rows(rows: list[str]) -> list[str]:
    result: list[str] = []
    numbers = {}
    number = _FIRST
    for row in rows:
        text = row
        if label := _LABEL.match(row):
            numbers[label[1]] = number
            text = row[label.end() :]
        is_continuation = bool(result) and result[-1].endswith("\\")
        if text.strip() and not text.lstrip().startswith("#") and not is_continuation:
            text = f"{number} {text.lstrip()}"
            number += _STEP
        result.append(text)
    return [_resolved(row, numbers) for row in result]


def _resolved(row: str, numbers: dict[str, int]) -> str:
    code = code_in(row)
    return _USE.sub(
        lambda use: str(numbers.get(use[0], use[0])) if code[use.start()] == "@" else use[0], row
    )

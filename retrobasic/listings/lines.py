"""Finding the numbered lines in a file's text, whatever has happened to them on the way."""

import re
from typing import NamedTuple

from retrobasic.errors import RetrobasicError
from retrobasic.listings.labels import has_labels, numbered_rows
from retrobasic.listings.layout import Layout, layout_of
from retrobasic.listings.rows import Line, Survey
from retrobasic.listings.run_together import Numbered, parted
from retrobasic.listings.shapes import is_sound, reads_as_prose, starts_statement
from retrobasic.listings.webpages import is_page, text_of_page, undo_typography
from retrobasic.listings.wrapping import Joiner

_LONGEST_TEXT = 300_000
_MOST_ROWS = 15_000

_LINE_END = re.compile(r"\r{0,3}\n\r?(?!\n)|\r{0,3}\n|\r|[\u2028\u2029]")
_END_OF_FILE = "\x1a"
_LONGEST_QUOTATION = 3  # lines
_NO_PROGRAM = "it is not a listing, a GW-BASIC file or a ZX81 tape"
_NO_LINES = f"it has no program lines: {_NO_PROGRAM}"
_LINES_JUDGED_FOR_PROSE = 9
_LINES_JUDGED_FOR_CODE = 200
_MOST_BLOCKS_COMPARED = 100
_MOST_DOUBTS = 10
_MOST_REPEATS = 5


class Found(NamedTuple):
    lines: dict[int, str]
    comments: list[str]
    notes: list[str]


def find_lines(text: str, *, from_dos: bool = False) -> Found:
    text = text.partition(_END_OF_FILE)[0].rstrip("\0")
    if "\0" in text:
        raise RetrobasicError(_NO_PROGRAM)
    undone = []
    if is_page(text):
        text = text_of_page(text)
        undone.append("HTML")
    if len(text) > _LONGEST_TEXT or len(_LINE_END.findall(text)) > _MOST_ROWS:
        raise RetrobasicError(
            f"it is over the limit of {_LONGEST_TEXT:,} characters or {_MOST_ROWS:,} rows"
        )
    text, typography = undo_typography(text, from_dos=from_dos)
    undone += typography
    rows = _LINE_END.split(text)
    if has_labels(rows):
        rows = numbered_rows(rows)
    layout = layout_of(Survey(rows))
    lines, doubts = _main_listing(layout)
    joiner = Joiner(lines)
    joined = [Numbered(line.number, joiner.joined(line)) for line in lines]
    numbered = parted(joined)
    if joiner.found_wraps:
        undone.append("wrapped lines")
    if numbered != joined:
        undone.append("run-together lines")
    _refuse_prose([text for _, text in numbered], is_damaged=bool(layout.left_out or undone))
    if layout.left_out:
        undone.append(f"text around the code, from row {layout.left_out[0].position + 1}")
    typed, repeats = _as_typed(numbered)
    notes = [f"undid damage in transit: {'; '.join(undone)}"] if undone else []
    return Found(typed, layout.comments, notes + doubts + joiner.doubts + repeats)


def _refuse_prose(texts: list[str], *, is_damaged: bool) -> None:
    """A clean file of faulty lines is still a listing, so that `check` can point at them."""
    is_doubtful = is_damaged or all(map(reads_as_prose, texts[:_LINES_JUDGED_FOR_PROSE]))
    if is_doubtful and not any(map(is_sound, texts[:_LINES_JUDGED_FOR_CODE])):
        raise RetrobasicError(_NO_LINES)


def _main_listing(layout: Layout) -> tuple[list[Line], list[str]]:
    """An article may quote a line, or suggest another. Only blocks that fit the longest count."""
    blocks = sorted(layout.blocks, key=len, reverse=True)
    if not blocks:
        raise RetrobasicError(_NO_LINES)
    kept, doubts = [blocks[0]], []
    taken = {line.number for line in blocks[0]}
    for block in blocks[1:]:
        numbers = {line.number for line in block}
        is_further_part = len(block) > _LONGEST_QUOTATION and not numbers & taken
        if is_further_part or all(
            _are_in_order(block, other) for other in kept[:_MOST_BLOCKS_COMPARED]
        ):
            kept.append(block)
            taken |= numbers
        else:
            row = block[0].position + 1
            doubts.append(
                f"line {block[0].number} at row {row} stands apart, out of order, and is left out"
            )
    lines = sorted((line for block in kept for line in block), key=lambda line: line.position)
    inside = range(lines[0].position, lines[-1].rows[-1].position + 2)
    doubts += [
        f"row {row.position + 1} looks like code but has no line number, and is left out"
        for row in layout.left_out
        if row.position in inside and starts_statement(row.text) and is_sound(row.text)
    ]
    return lines, doubts[:_MOST_DOUBTS]


def _are_in_order(block: list[Line], other: list[Line]) -> bool:
    first, second = sorted([block, other], key=lambda each: each[0].position)
    return first[-1].number < second[0].number


def _as_typed(numbered: list[Numbered]) -> tuple[dict[int, str], list[str]]:
    """A later line replaces an earlier one, and a bare number deletes it."""
    lines: dict[int, str] = {}
    repeated = []
    for number, text in numbered:
        if number in lines:
            repeated.append(number)
        lines[number] = text.removeprefix(" ")
    lines = {number: text for number, text in sorted(lines.items()) if text.strip()}
    if not lines:
        raise RetrobasicError(_NO_LINES)
    return lines, [
        f"line {number} is there twice; the later one counts" for number in repeated[:_MOST_REPEATS]
    ]

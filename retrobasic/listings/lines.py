"""Finding the numbered lines in a file's text, whatever has happened to them on the way."""

import re
from typing import NamedTuple

from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic.program import LARGEST
from retrobasic.gwbasic.tokens import LONGEST_LINE
from retrobasic.listings.documents import refuse_unread_document, text_of_document
from retrobasic.listings.labels import has_labels, numbered_rows
from retrobasic.listings.layout import Layout, layout_of
from retrobasic.listings.pasting import undo_pasting, with_plain_operators
from retrobasic.listings.rows import Line, Row, Survey
from retrobasic.listings.run_together import Numbered, parted
from retrobasic.listings.shapes import code_in, is_sound, reads_as_prose, starts_statement
from retrobasic.listings.wrapping import Joiner

_LONGEST_TEXT = 300_000
_MOST_ROWS = 15_000

# CR CR LF and LF CR are each one line end, made by a transfer that converted them twice.
_LINE_END = re.compile(r"\r{0,3}\n\r?(?!\n)|\r{0,3}\n|\r|[\u2028\u2029]")
_ONE_BYTE_AT_LEAST = re.compile(r"\w+\$?\(?|\s+")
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
    rows, undone = _rows_of(text, from_dos=from_dos)
    survey = Survey(rows)
    _refuse_table(survey)
    _refuse_oversized(survey)
    layout = layout_of(survey)
    lines, doubts = _main_listing(layout)
    joiner = Joiner(lines)
    joined = [Numbered(line.number, joiner.joined(line)) for line in lines]
    numbered = parted(joined)
    if joiner.found_wraps:
        undone.append("wrapped lines")
    if numbered != joined:
        undone.append("run-together lines")
    if (plain := [Numbered(n, with_plain_operators(line)) for n, line in numbered]) != numbered:
        numbered = plain
        undone.append("typeset operators")
    if layout.left_out:
        undone.append(f"text around the code, from row {layout.left_out[0].position + 1}")
    _refuse_prose([line.text for line in numbered], is_damaged=bool(undone))
    typed, repeats = _as_typed(numbered)
    notes = [f"undid damage in transit: {'; '.join(undone)}"] if undone else []
    return Found(typed, layout.comments, notes + doubts + joiner.doubts + repeats)


def _rows_of(text: str, *, from_dos: bool) -> tuple[list[str], list[str]]:
    """The rows of plain text, and the name of each thing undone to get them."""
    refuse_unread_document(text)
    text = text.partition(_END_OF_FILE)[0].rstrip("\0")
    if "\0" in text:
        raise RetrobasicError(_NO_PROGRAM)
    text, unpacking = text_of_document(text)
    if len(text) > _LONGEST_TEXT or len(_LINE_END.findall(text)) > _MOST_ROWS:
        raise RetrobasicError(
            f"it is over the limit of {_LONGEST_TEXT:,} characters or {_MOST_ROWS:,} rows"
        )
    text, pasting = undo_pasting(text, from_dos=from_dos)
    rows = _LINE_END.split(text)
    return numbered_rows(rows) if has_labels(rows) else rows, unpacking + pasting


def _refuse_table(survey: Survey) -> None:
    """Every break in a table of numbers would take several parses to judge, and all for nothing."""
    numbered = [row for row in survey.written if row.number is not None]
    is_clean = len(survey.evident) == len(survey.written)
    if len(numbered) <= _LINES_JUDGED_FOR_CODE or is_clean or survey.is_paragraph:
        return
    if not _has_sound_line([row.rest for row in survey.evident or numbered]):
        raise RetrobasicError(_NO_LINES)


def _refuse_oversized(survey: Survey) -> None:
    """Joining rows is slow, and is spared if the lines' first rows alone could never be stored."""
    if survey.all_numbered:
        return
    first_rows = {row.number: row.rest for row in survey.evident}.values()
    least_sizes = (len(_ONE_BYTE_AT_LEAST.sub("~", code_in(text))) for text in first_rows)
    if sum(min(size, LONGEST_LINE) for size in least_sizes) > LARGEST:
        raise RetrobasicError(f"the program is over GW-BASIC's {LARGEST} bytes and a TS1000's 16K")


def _refuse_prose(texts: list[str], *, is_damaged: bool) -> None:
    """A clean file of faulty lines is still a listing, so that `check` can point at them."""
    is_doubtful = is_damaged or all(map(reads_as_prose, texts[:_LINES_JUDGED_FOR_PROSE]))
    if is_doubtful and not _has_sound_line(texts):
        raise RetrobasicError(_NO_LINES)


def _has_sound_line(texts: list[str]) -> bool:
    return any(map(is_sound, texts[:_LINES_JUDGED_FOR_CODE]))


def _main_listing(layout: Layout) -> tuple[list[Line], list[str]]:
    """An article may quote a line, or suggest another. Only blocks that fit the longest count."""
    if not layout.blocks:
        raise RetrobasicError(_NO_LINES)
    longest, *others = sorted(layout.blocks, key=len, reverse=True)
    kept, doubts = [longest], []
    taken = {line.number for line in longest}
    for block in others:
        numbers = {line.number for line in block}
        is_further_part = len(block) > _LONGEST_QUOTATION and not numbers & taken
        compared = kept[:_MOST_BLOCKS_COMPARED]
        if is_further_part or all(_are_in_order(block, other) for other in compared):
            kept.append(block)
            taken |= numbers
        else:
            doubts.append(
                f"line {block[0].number} at row {block[0].position + 1} stands apart,"
                " out of order, and is left out"
            )
    lines = sorted((line for block in kept for line in block), key=lambda line: line.position)
    doubts += _unnumbered_code_notes(lines, layout.left_out)
    return lines, doubts[:_MOST_DOUBTS]


def _unnumbered_code_notes(lines: list[Line], left_out: list[Row]) -> list[str]:
    row_after = lines[-1].rows[-1].position + 1
    return [
        f"row {row.position + 1} looks like code but has no line number, and is left out"
        for row in left_out
        if lines[0].position <= row.position <= row_after
        and starts_statement(row.text)
        and is_sound(row.text)
    ]


def _are_in_order(block: list[Line], other: list[Line]) -> bool:
    first, second = sorted([block, other], key=lambda each: each[0].position)
    return first[-1].number < second[0].number


def _as_typed(numbered: list[Numbered]) -> tuple[dict[int, str], list[str]]:
    """A later line replaces an earlier one, and a bare number deletes it."""
    lines: dict[int, str] = {}
    repeated = []
    for number, text in numbered:
        if lines.get(number, "").strip():
            repeated.append(number)
        lines[number] = text.removeprefix(" ")
    lines = {number: text for number, text in sorted(lines.items()) if text.strip()}
    if not lines:
        raise RetrobasicError(_NO_LINES)
    return lines, [
        f"line {number} is there twice; the later one counts" for number in repeated[:_MOST_REPEATS]
    ]

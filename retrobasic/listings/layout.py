"""Sorting a file's rows into numbered lines, comments and everything else."""

from dataclasses import dataclass, field

from retrobasic.listings.continuation import continues
from retrobasic.listings.rows import Line, Row, Survey


@dataclass
class Layout:
    blocks: list[list[Line]] = field(default_factory=lambda: [[]])
    """Runs of lines with no prose between them."""
    left_out: list[Row] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def layout_of(texts: list[str]) -> Layout:
    survey = Survey(texts)
    layout = Layout()
    line: Line | None = None
    for row in survey.rows:
        block = layout.blocks[-1]
        if line and continues(survey, line, row):
            line.rows.append(row)
        elif not row.text.strip():
            continue
        elif row.number is not None and _starts_line(survey, row, block):
            line = Line(row.number, [row])
            block.append(line)
        elif row.text.lstrip().startswith("#"):
            layout.comments.append(row.text.strip())
            line = None
        else:
            layout.left_out.append(row)
            if block:
                layout.blocks.append([])
            line = None
    return layout


def _starts_line(survey: Survey, row: Row, block: list[Line]) -> bool:
    """A line with a slip in it is still a line, if its number is in its place."""
    assert row.number is not None
    if survey.all_numbered:
        return True
    before_code = any(survey.evident[row.position + 1 : row.position + 1 + survey.spacing])
    if survey.evident[row.position]:
        return bool(block) or before_code or survey.is_code_like(row)
    in_place = (block[-1].number if block else -1) < row.number < survey.upcoming[row.position]
    if not in_place or row.rest[:1] in ".,)":
        return False
    if block and before_code:
        return True
    return survey.is_code_like(row) and (bool(block) or before_code)

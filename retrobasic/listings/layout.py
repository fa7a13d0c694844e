"""Sorting a file's rows into numbered lines, comments and everything else."""

from dataclasses import dataclass, field

from retrobasic.listings.continuation import continues
from retrobasic.listings.rows import Line, Row, Survey


@dataclass
class Layout:
    blocks: list[list[Line]] = field(default_factory=list)
    """Runs of lines with no prose between them."""
    left_out: list[Row] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def layout_of(survey: Survey) -> Layout:
    layout = Layout()
    block: list[Line] = []
    open_line: Line | None = None
    for row in survey.rows:
        if open_line and continues(survey, open_line, row):
            open_line.rows.append(row)
        elif row.is_blank:
            continue
        elif row.number is not None and _starts_line(survey, row, block):
            if not block:
                layout.blocks.append(block)
            open_line = Line(row.number, [row])
            block.append(open_line)
        elif row.text.lstrip().startswith("#"):
            layout.comments.append(row.text.strip())
            open_line = None
        else:
            layout.left_out.append(row)
            block, open_line = [], None
    return layout


def _starts_line(survey: Survey, row: Row, block: list[Line]) -> bool:
    """Whether a numbered row is a line, rather than prose such as `2 players can play`."""
    if survey.all_numbered:
        return True
    follows_code, precedes_code = bool(block), survey.is_just_before_code(row)
    if survey.is_evident(row):
        return follows_code or precedes_code or survey.is_code_like(row)
    # A line with a slip in it is still a line, if its number is in its place.
    is_list_item = row.rest[:1] in ("", ".", ",", ")")  # 1. Type it in
    if is_list_item or not survey.is_in_order(row, after=block[-1].number if block else -1):
        return False
    if follows_code and precedes_code:
        return True
    return (follows_code or precedes_code) and survey.is_code_like(row)

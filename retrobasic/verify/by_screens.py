"""Comparing the screens of two runs at every request for a key."""

from collections.abc import Iterator
from dataclasses import replace

from retrobasic.verify.by_rows import row_differences
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.printed import Printed, Span
from retrobasic.verify.trace import Frame, Picture, Trace


def keys_in_agreement(original: Trace, port: Trace) -> int | None:
    """How many keys the sides took before their devices first differed; None if they never did."""
    if original.frames == port.frames and original.paper == port.paper:
        return None
    for keys, (ours, theirs) in enumerate(zip(original.frames, port.frames, strict=False)):
        if ours != theirs or original.paper[: ours.printed] != port.paper[: ours.printed]:
            return keys
    return min(len(original.frames), len(port.frames))


def screen_differences(original: Trace, port: Trace) -> Iterator[Difference]:
    """A difference that stays on the screen, or comes back, is given once."""
    seen = set()
    last = min(len(original.frames), len(port.frames)) - 1
    for mine, yours in [*((keys, keys) for keys in range(last)), (-1, -1)]:
        ours, theirs = original.pictures[mine], port.pictures[yours]
        found = list(_in_pictures(ours, theirs))
        if not found:
            found = list(_in_frames(original.frames[mine], port.frames[yours], ours.line))
        if not found and original.paper == port.paper:
            found = list(_in_timing(original.frames[mine], port.frames[yours], ours.line))
        for difference in found:
            if (identity := (difference.line, difference.original, difference.port)) not in seen:
                seen.add(identity)
                yield replace(difference, answers=ours.answers)


def _in_pictures(ours: Picture, theirs: Picture) -> Iterator[Difference]:
    if ours.screen.rows != theirs.screen.rows:
        left, right = _printed(ours), _printed(theirs)
        for difference in row_differences(left, right, Span(0, left.size), Span(0, right.size)):
            line = ours.line if difference.line is None else difference.line
            yield replace(difference, place="screen", line=line)
        return
    colours = zip(ours.screen.attributes or (), theirs.screen.attributes or (), strict=True)
    for authors, (mine, yours) in zip(ours.authors, colours, strict=False):
        for column, (one, other) in enumerate(zip(mine, yours, strict=False)):
            if one != other:
                line = authors[min(column, len(authors) - 1)]
                texts = f"colour {one:02X}", f"colour {other:02X}"
                yield Difference(Kind.LAYOUT, line, *texts, place="screen")
                break


def _in_frames(ours: Frame, theirs: Frame, line: int | None) -> Iterator[Difference]:
    if ours.cursor != theirs.cursor:
        yield Difference(Kind.LAYOUT, line, _cursor(ours), _cursor(theirs), place="screen")
    if ours.border != theirs.border:
        texts = f"border {ours.border}", f"border {theirs.border}"
        yield Difference(Kind.LAYOUT, line, *texts, place="screen")
    if ours.cells != theirs.cells:
        texts = "blank cells", "cells that look the same but hold other character codes"
        yield Difference(Kind.LAYOUT, line, *texts, place="screen")


def _cursor(frame: Frame) -> str:
    if frame.cursor is None:
        return "no cursor"
    return f"cursor in row {frame.cursor[0] + 1}, column {frame.cursor[1] + 1}"


def _in_timing(ours: Frame, theirs: Frame, line: int | None) -> Iterator[Difference]:
    if ours.printed != theirs.printed:
        texts = f"{ours.printed} bytes printed by now", f"{theirs.printed} bytes printed by now"
        yield Difference(Kind.LAYOUT, line, *texts, place="printout")


def _printed(picture: Picture) -> Printed:
    text = Printed()
    for row, authors in zip(picture.screen.rows, picture.authors, strict=True):
        for character, author in zip(f"{row}\n", authors, strict=False):
            text.add(character, author)
    return text

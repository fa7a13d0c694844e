"""Runs the small programs in `examples`, each of which carries its own answer.

A case is a paragraph: a `#` line that says what it shows, the listing, a `<` line for each typed
answer, and a `>` line for each line of the transcript. These answers are worked out from the
machines' documented rules; they are not recordings.
"""

from pathlib import Path

import pytest

from basic import run


def examples():
    for path in sorted(Path(__file__).with_name("examples").glob("*/*.txt")):
        for paragraph in path.read_text(encoding="utf-8").strip().split("\n\n"):
            title, *lines = paragraph.split("\n")
            yield pytest.param(path.parent.name, lines, id=f"{path.parent.name}: {title[2:]}")


@pytest.mark.parametrize(("machine", "lines"), list(examples()))
def test_the_program_prints_its_answer(machine, lines):
    listing = "\n".join(line for line in lines if line[0] not in "<>")
    keys = "".join(f"{line[2:]}\n" for line in lines if line[0] == "<")
    result = run(machine, listing, keys=keys, clock="1993-06-01T12:00:00")
    printed = [line.rstrip() for line in result.transcript.splitlines()]
    assert printed == [line[2:] for line in lines if line[0] == ">"]

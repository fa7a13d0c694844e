"""The items of a program's DATA statements."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from retrobasic.gwbasic.fields import Field, split_fields
from retrobasic.gwbasic.program import START_ADDRESS, Program
from retrobasic.gwbasic.vocabulary import Type


class DataItem(NamedTuple):
    statement: int
    line: int
    field: Field
    constants: dict[Type, Any]
    """Its value in each type that it has been read as."""


def data_items(program: Program) -> Iterator[DataItem]:
    for index, statement in enumerate(program.statements[: program.end]):
        if statement.keyword == "DATA" and not statement.attached:
            _, text, start, _ = statement.lexemes[1]
            for field in split_fields(text, START_ADDRESS + start):
                yield DataItem(index, statement.line, field, {})

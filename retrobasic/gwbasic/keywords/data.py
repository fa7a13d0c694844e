"""DATA, READ and RESTORE."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lark import Token

from retrobasic.engine.grammar import Node
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code
from retrobasic.gwbasic.fields import Field, split_fields
from retrobasic.gwbasic.program import START_ADDRESS, Program
from retrobasic.gwbasic.values import converted
from retrobasic.gwbasic.vocabulary import ADDRESS, Type, command, rule

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic


def data_from(program: Program, index: int) -> Iterator[tuple[int, Field]]:
    """The DATA items from a statement onward, each with its line."""
    for statement in program.statements[index : program.end]:
        if statement.keyword == "DATA" and not statement.attached:
            _, text, start, _ = statement.lexemes[1]
            for field in split_fields(text, START_ADDRESS + start):
                yield statement.line, field


@rule("data")
def data(compiler: Compiler, text: Token) -> None:
    """`DATA item,...`

    Values for READ.
    """


@rule("read")
def read(compiler: Compiler, *targets: Node) -> None:
    """`READ variable,...`

    Take the next items of DATA.
    """
    for target in targets:
        place = compiler.place(target)
        item = compiler.perform(_next_item, compiler.out.constant(place.type))
        compiler.assign(place, item)


def _next_item(machine: GwBasic, wanted: Type) -> Any:
    item, machine.unread = machine.unread or next(machine.data, None), None
    if item is None:
        raise BasicError(Code.OUT_OF_DATA)
    line, field = item
    value = field.value(wanted, machine)
    if value is None:
        machine.unread = item
        raise BasicError(Code.SYNTAX_ERROR, line)
    return converted(value, wanted, machine)


@command("RESTORE", ADDRESS)
def restore(machine: GwBasic, line: int | None = None) -> None:
    """READ next from the first DATA in the program, or the first from a line onward."""
    machine.data = data_from(machine.program, 0 if line is None else machine.program.index_of(line))
    machine.unread = None

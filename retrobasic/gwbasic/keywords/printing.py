"""PRINT and its relatives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.engine.emitter import MACHINE
from retrobasic.engine.grammar import Node, subtrees
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import require
from retrobasic.gwbasic.using import Template
from retrobasic.gwbasic.vocabulary import ANY, BYTE, INTEGER, STRING, command, function, rule

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic


@rule("print")
def print_(compiler: Compiler, items: Node) -> None:
    compiler.apply(items, compiler.out.temporary(f"{MACHINE}.console"))


@rule("lprint")
def lprint(compiler: Compiler, items: Node) -> None:
    compiler.apply(items, compiler.out.temporary(f"{MACHINE}.printer"))


@rule("items")
def items(compiler: Compiler, output: str, *parts: Node) -> None:
    for part in parts:
        compiler.apply(part, output)
    if not parts or parts[-1].data == "print_value":
        compiler.out.line(f"{output}.newline()")


@rule("print_value")
def print_value(compiler: Compiler, output: str, expression: Node) -> None:
    value = compiler.evaluate(expression)
    compiler.out.line(f"{output}.{'text' if value.type is STRING else 'number'}({value.code})")


@rule("print_tab")
def print_tab(compiler: Compiler, output: str, column: Node) -> None:
    compiler.out.line(f"{output}.tab({compiler.value(column, INTEGER)})")


@rule("print_spaces")
def print_spaces(compiler: Compiler, output: str, count: Node) -> None:
    compiler.out.line(f"{output}.spaces({compiler.value(count, INTEGER)})")


@rule("print_zone")
def print_zone(compiler: Compiler, output: str) -> None:
    compiler.out.line(f"{output}.zone()")


@rule("print_nothing")
def print_nothing(compiler: Compiler, output: str) -> None:
    """A semicolon only keeps the line from ending."""


@rule("using")
def using(compiler: Compiler, output: str, before: Node, text: Node, *rest: Node | None) -> None:
    for part in subtrees(before):
        compiler.apply(part, output)
    template = compiler.out.call(Template, compiler.value(text, STRING), output)
    for expression in filter(None, rest[1::2]):
        compiler.out.line(f"{template}.put({compiler.evaluate(expression).code})")
    compiler.out.line(f"{template}.advance()")
    if rest[-1] is None:
        compiler.out.line(f"{output}.newline()")


@command("WIDTH LPRINT", BYTE)
def printer_width(machine: GwBasic, width: int) -> None:
    """Set the length of the printer's lines. At 255 they never wrap."""
    require(width)
    machine.printer.width = width


def set_device_width(machine: GwBasic, name: bytes, width: int) -> None:
    require(name.upper() == b"LPT1:")
    printer_width(machine, width)


@function("LPOS", ANY, gives=INTEGER)
def lpos(machine: GwBasic, ignored: object) -> int:
    """The printer's column, from 1."""
    return (machine.printer.column + 1) % 256

"""Making and changing variables, and DEF FN."""

from __future__ import annotations

from string import ascii_uppercase
from typing import TYPE_CHECKING

from lark import Token

from retrobasic.engine.emitter import MACHINE
from retrobasic.engine.grammar import Node, subtrees, tokens_in
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.user_functions import Definition
from retrobasic.gwbasic.variables import type_of
from retrobasic.gwbasic.vocabulary import ADDRESS, INTEGER, MARK_BY_STATEMENT, command, rule

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic


@rule("let")
def let(compiler: Compiler, target: Node, expression: Node) -> None:
    place = compiler.place(target)
    compiler.out.line(f"{place.code} = {compiler.value(expression, place.type)}")


@rule("swap")
def swap(compiler: Compiler, *targets: Node) -> None:
    first, second = map(compiler.place, targets)
    if first.type is not second.type:
        raise BasicError(Code.TYPE_MISMATCH)
    compiler.out.line(f"{first.code}, {second.code} = {second.code}, {first.code}")


@rule("dim")
def dim(compiler: Compiler, *targets: Node) -> None:
    for target in targets:
        if target.data == "scalar":
            compiler.place(target)
            continue
        slot = compiler.expressions.array_slot(compiler.name_in(target))
        bounds = [compiler.value(bound, INTEGER) for bound in subtrees(target)]
        compiler.out.line(f"{MACHINE}.variables.dimension({slot}, [{', '.join(bounds)}])")


@rule("erase")
def erase(compiler: Compiler, *names: Token) -> None:
    for name in names:
        compiler.out.line(f"{MACHINE}.variables.erase({compiler.expressions.array_slot(name)})")


@command("OPTION BASE", INTEGER)
def option_base(machine: GwBasic, base: int) -> None:
    """Make 0 or 1 the lowest subscript. It cannot be changed once it is in use."""
    if base not in (0, 1):
        raise BasicError(Code.SYNTAX_ERROR)
    if machine.variables.option_base not in (None, base):
        raise BasicError(Code.DUPLICATE_DEFINITION)
    machine.variables.option_base = base


@rule("deftype")
def deftype(compiler: Compiler, statement: Token, *ranges: Node) -> None:
    mark = compiler.out.constant(MARK_BY_STATEMENT[statement.value])
    for letters in ranges:
        first, last = tokens_in(letters)[0].value, tokens_in(letters)[-1].value
        if len(first + last) > 2 or first > last:
            raise BasicError(Code.SYNTAX_ERROR)
        span = ascii_uppercase.index(first), ascii_uppercase.index(last) + 1
        compiler.perform(_imply, mark, *map(str, span))


def _imply(machine: GwBasic, mark: str, start: int, end: int) -> None:
    marks = machine.variables.implied_marks
    machine.variables.implied_marks = marks[:start] + mark * (end - start) + marks[end:]
    if machine.variables.implied_marks != marks:
        machine.loop.unlink()


@rule("define_function")
def define_function(compiler: Compiler, name: Token, parameters: Node, body: Node) -> None:
    full_name = compiler.expressions.full_name
    names = [full_name(parameter) for parameter in tokens_in(parameters)]
    if len(set(names)) < len(names):
        raise BasicError(Code.SYNTAX_ERROR)
    function = compiler.function(names, body, gives=type_of(full_name(name)))
    definition = compiler.out.constant(Definition(list(map(type_of, names)), function))
    compiler.out.line(
        f"{MACHINE}.functions[{compiler.out.constant(full_name(name))}] = {definition}"
    )


@command("CLEAR", ADDRESS, ADDRESS, ADDRESS)
def clear(machine: GwBasic, ignored: int = 0, top: int = 0xFFFE, stack: int | None = None) -> None:
    """Drop the variables, the stack and the error handler, and perhaps set the stack's size."""
    require(top and stack != 0)
    machine.stack.size = stack or machine.stack.size
    machine.clear()

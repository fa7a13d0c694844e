"""Trapping errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lark import Token

from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.vocabulary import BYTE, INTEGER, SINGLE, command, function, rule

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic


@rule("on_error")
def on_error(compiler: Compiler, line: Token) -> None:
    handler = compiler.program.index_of(line.value) if line.value else None
    compiler.perform(_set_handler, compiler.out.constant(handler))


def _set_handler(machine: GwBasic, handler: int | None) -> None:
    trap = machine.trap
    trap.handler = handler
    if handler is None and trap.failed is not None:  # the handler gives the error back
        raise BasicError(trap.code, trap.line)


@rule("resume")
def resume(compiler: Compiler, line: Token | None) -> None:
    failed = compiler.perform(_leave_handler, "-1")
    compiler.jump(compiler.program.index_of(line.value) if line and line.value else failed)


@rule("resume_next")
def resume_next(compiler: Compiler) -> None:
    compiler.jump(compiler.perform(_leave_handler, "1"))


def _leave_handler(machine: GwBasic, direction: int) -> int:
    """The start of the statement that failed, or of the one after it."""
    trap, statements = machine.trap, machine.program.statements
    if trap.failed is None:
        trap.handler = None
        raise BasicError(Code.RESUME_WITHOUT_ERROR)
    index = trap.failed + max(direction, 0)
    while index < len(statements) and statements[index].attached:
        index += direction
    trap.failed, trap.code = None, 0
    return index


@command("ERROR", BYTE)
def error(code: int) -> None:
    """Cause the error that has this number."""
    require(code)
    raise BasicError(code)


@function("ERR", gives=INTEGER)
def err(machine: GwBasic) -> int:
    """The number of the error that is being handled."""
    return int(machine.trap.code)


@function("ERL", gives=SINGLE)
def erl(machine: GwBasic) -> float:
    """The line of the latest error."""
    return float(machine.trap.line)

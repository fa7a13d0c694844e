"""Opening files, and reading and writing them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from retrobasic.engine.emitter import MACHINE
from retrobasic.engine.grammar import Node
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.numbers import single
from retrobasic.gwbasic.numbers.decimal import read_number
from retrobasic.gwbasic.values import converted
from retrobasic.gwbasic.variables import Cell
from retrobasic.gwbasic.vocabulary import (
    BYTE,
    DOUBLE,
    INTEGER,
    SINGLE,
    STRING,
    Type,
    command,
    function,
    rule,
)

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic

_FILES = f"{MACHINE}.files"


@rule("open")
def open_(
    compiler: Compiler, path: Node, mode: Node | None, number: Node, size: Node | None
) -> None:
    """`OPEN name [FOR INPUT|OUTPUT|APPEND|RANDOM] AS [#]n [LEN=size]`

    Open a file, or SCRN:, KYBD: or LPT1:. ACCESS, SHARED and LOCK are accepted and ignored.
    """
    letter = compiler.out.constant(str(mode.children[1])[0].encode() if mode else b"R")
    arguments = [compiler.value(path, STRING), letter, compiler.value(number, BYTE)]
    compiler.out.line(f"{_FILES}.open({', '.join(arguments)}, {compiler.optional(size, INTEGER)})")


@rule("open_by_letter")
def open_by_letter(
    compiler: Compiler, mode: Node, number: Node, path: Node, size: Node | None
) -> None:
    """`OPEN mode,[#]n,name[,size]`

    The older form, in which the mode is a string that starts with I, O, A or R.
    """
    letter, file = f"{compiler.value(mode, STRING)}[:1].upper()", compiler.value(number, BYTE)
    arguments = [compiler.value(path, STRING), letter, file, compiler.optional(size, INTEGER)]
    compiler.out.line(f"{_FILES}.open({', '.join(arguments)})")


@rule("close")
def close(compiler: Compiler, *numbers: Node) -> None:
    """`CLOSE [[#]n,...]`

    Close these files, or all of them.
    """
    compiler.out.line(f"{_FILES}.close({', '.join([compiler.value(n, BYTE) for n in numbers])})")


@command("RESET")
def reset(machine: GwBasic) -> None:
    """Close all files."""
    machine.files.close()


@rule("lock")
def lock(compiler: Compiler, number: Node, first: Node | None, last: Node | None) -> None:
    """`LOCK|UNLOCK [#]n[,[first] [TO last]]`

    Does nothing to an open file, since no other program shares it.
    """
    compiler.out.line(f"{_FILES}.get({compiler.value(number, BYTE)})")


@rule("input_from_file")
def input_from_file(compiler: Compiler, number: Node, *targets: Node) -> None:
    """`INPUT #n,variable,...`

    Read items that end at commas or line ends; a number ends at a space too.
    """
    source = compiler.out.temporary(f"{_FILES}.input({compiler.value(number, BYTE)})")
    for target in targets:
        place = compiler.place(target)
        item = compiler.out.temporary(f"{source}.item(numeric={place.type is not STRING})")
        compiler.assign(place, compiler.perform(_value_of, item, compiler.out.constant(place.type)))


def _value_of(machine: GwBasic, item: bytes, wanted: Type) -> Any:
    if wanted is STRING:
        return item
    return converted(read_number(item, machine, as_double=wanted is DOUBLE)[0], wanted, machine)


@rule("line_input_from_file")
def line_input_from_file(compiler: Compiler, number: Node, target: Node) -> None:
    """`LINE INPUT #n,variable$`

    Read a whole line.
    """
    source = compiler.out.temporary(f"{_FILES}.input({compiler.value(number, BYTE)})")
    compiler.assign(compiler.string_place(target), f"{source}.line()")


@rule("field")
def field(compiler: Compiler, number: Node, *parts: Node) -> None:
    """`FIELD [#]n,width AS variable$,...`

    Lay variables over a random file's record.
    """
    file, offset = compiler.value(number, BYTE), "0"
    compiler.out.line(f"{_FILES}.random({file})")
    for width, target in zip(parts[::2], parts[1::2], strict=True):
        arguments = (
            compiler.value(width, BYTE),
            compiler.expressions.cell(compiler.string_place(target)),
        )
        offset = compiler.perform(_lay_field, file, offset, *arguments)


def _lay_field(machine: GwBasic, number: int, offset: int, width: int, cell: Cell) -> int:
    file = machine.files.random(number)
    if offset + width > file.record_size:
        raise BasicError(Code.FIELD_OVERFLOW)
    file.buffer.lay(cell, offset, width)
    return offset + width


@command("GET #", BYTE, SINGLE)
def get_record(machine: GwBasic, number: int, record: float | None = None) -> None:
    """Read a record of a random file, or the next one."""
    machine.files.random(number, Code.BAD_FILE_MODE).get(None if record is None else int(record))


@command("PUT #", BYTE, SINGLE)
def put_record(machine: GwBasic, number: int, record: float | None = None) -> None:
    """Write a record of a random file, or the next one."""
    machine.files.random(number, Code.BAD_FILE_MODE).put(None if record is None else int(record))


@command("WIDTH #", BYTE, BYTE)
def file_width(machine: GwBasic, number: int, width: int) -> None:
    """Set the length of an open file's lines. At 255 they never wrap."""
    output = machine.files.get(number).output
    require(width)
    if output and output is not machine.console:
        output.width = width


@function("EOF", BYTE, gives=INTEGER)
def eof(machine: GwBasic, number: int) -> int:
    """-1 if a file has nothing more to read, and otherwise 0."""
    return -machine.files.get(number).at_end()


@function("LOC", BYTE, gives=SINGLE)
def loc(machine: GwBasic, number: int) -> float:
    """The last record used, or how many blocks of 128 bytes have been read or written."""
    return float(machine.files.get(number).location())


@function("LOF", BYTE, gives=SINGLE)
def lof(machine: GwBasic, number: int) -> float:
    """A file's length in bytes."""
    return single.nearest(machine.files.get(number).length())

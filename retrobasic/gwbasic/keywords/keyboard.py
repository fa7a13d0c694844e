"""Reading the keyboard, and the function keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lark import Token

from retrobasic.devices.host import Break
from retrobasic.devices.keys import CTRL_C
from retrobasic.engine.grammar import Node
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.editor import Editor
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.fields import split_fields
from retrobasic.gwbasic.keys import encoded
from retrobasic.gwbasic.values import converted
from retrobasic.gwbasic.vocabulary import BYTE, STRING, Type, command, function, rule

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic

_LONGEST_KEY_TEXT = 15


@rule("input")
def input_(
    compiler: Compiler, stay: Node | None, prompt: Token | None, mark: Node | None, *targets: Node
) -> None:
    question = (prompt.value if prompt else b"") + (b"" if mark and "," in mark.children else b"? ")
    arguments = (question, list(map(compiler.type_of, targets)), stay is not None)
    answers = compiler.perform(ask, *map(compiler.out.constant, arguments))
    for position, target in enumerate(targets):
        compiler.out.line(f"{compiler.place(target).code} = {answers}[{position}]")


@rule("line_input")
def line_input(
    compiler: Compiler, stay: Node | None, prompt: Token | None, mark: Node | None, target: Node
) -> None:
    place = compiler.place(target)
    if place.type is not STRING:
        raise BasicError(Code.TYPE_MISMATCH)
    arguments = (prompt.value if prompt else b"", stay is not None)
    line = compiler.perform(ask_line, *map(compiler.out.constant, arguments))
    compiler.out.line(f"{place.code} = {line}")


def ask_line(machine: GwBasic, prompt: bytes, stay: bool = False) -> bytes:
    machine.console.text(prompt)
    line = Editor(machine.console, machine.keys, machine.devices.transcript).take_line()
    if not stay:
        machine.console.newline()
    return line


def ask(machine: GwBasic, prompt: bytes, types: Sequence[Type], stay: bool = False) -> list[Any]:
    """Ask until the answer has one fitting value for each type."""
    while True:
        fields = split_fields(ask_line(machine, prompt, stay))
        if len(fields) == len(types):
            answers = []
            for field, wanted in zip(fields, types, strict=True):
                if (value := field.value(wanted, machine)) is None:
                    break
                answers.append(converted(value, wanted, machine))
            else:
                return answers
        machine.console.write(b"?Redo from start\r")


@function("INKEY$", gives=STRING)
def inkey(machine: GwBasic) -> bytes:
    """The next key, or the empty string. A key with no character is a zero and its scan code."""
    return encoded(machine.keys.poll() or "")


@function("INPUT$", BYTE, gives=STRING)
def input_characters(machine: GwBasic, count: int) -> bytes:
    """So many keys, without showing them."""
    require(count)
    typed = b""
    while len(typed) < count:
        if (key := machine.keys.wait()) == CTRL_C:
            raise Break
        typed += encoded(key)[:1]
    return typed


@command("KEY", BYTE, STRING)
def define_key(machine: GwBasic, number: int, text: bytes) -> None:
    """Set the text that a function key types."""
    require(1 <= number <= len(machine.keys.function_texts))
    machine.keys.function_texts[number - 1] = text[:_LONGEST_KEY_TEXT]
    if machine.console.key_labels:
        key_on(machine)


@command("KEY ON")
def key_on(machine: GwBasic) -> None:
    """Show the function keys on the bottom row."""
    machine.console.show_key_row(machine.keys.labels())


@command("KEY OFF")
def key_off(machine: GwBasic) -> None:
    """Blank the bottom row, and let the program use it."""
    if machine.console.key_labels:
        machine.console.show_key_row([])


@command("KEY LIST")
def key_list(machine: GwBasic) -> None:
    """Print the function keys' texts."""
    for number, label in enumerate(machine.keys.labels(), 1):
        machine.console.write(b"F%d %b\r" % (number, label))

"""Reading the keyboard, and waiting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from retrobasic.devices.host import FRAME_SECONDS, Break
from retrobasic.devices.keyboard import OutOfKeys
from retrobasic.devices.keys import Key
from retrobasic.devices.ts_characters import encoded, plain
from retrobasic.engine.grammar import Node
from retrobasic.ts1000.compiler import Compiler, compile_answer
from retrobasic.ts1000.editor import Editor, key_code
from retrobasic.ts1000.errors import BasicError, Refused
from retrobasic.ts1000.tokens import with_hidden_numbers
from retrobasic.ts1000.vocabulary import STRING, WORD, Type, command, function, rule

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000

_FOR_EVER = 32768


@rule("input")
def input_(compiler: Compiler, target: Node) -> None:
    place = compiler.place(target)
    compiler.out.line(place.write(compiler.perform(ask, compiler.out.constant(place.type))))


def ask(machine: Ts1000, wanted: Type) -> Any:
    """Take keys until they make an expression of the wanted type, and evaluate it."""
    quotes = encoded('""') if wanted is STRING else b""
    editor = Editor(machine.screen, machine.devices.keyboard, quotes, cursor=len(quotes) // 2)
    answer = None
    refused = False
    try:
        while answer is None:
            try:
                answer = compile_answer(
                    with_hidden_numbers(editor.take_line(refused=refused)), wanted
                )
            except Refused:
                refused = True
    except (Break, BasicError):  # but if the keys run out, the unfinished answer stays on show
        editor.close()
        raise
    editor.close()
    machine.devices.transcript.write(f"{plain(editor.text)}\n")
    return answer(machine, machine.variables)


@function("INKEY$", gives=STRING)
def inkey(machine: Ts1000) -> bytes:
    """The key that is down, or the empty string."""
    key = machine.devices.keyboard.poll()
    if key is None and not machine.devices.host.live:
        raise OutOfKeys
    _notice_break(machine, key)
    code = key_code(key) if key else None
    return b"" if code is None else bytes([code])


@command("PAUSE", WORD)
def pause(machine: Ts1000, frames: int) -> None:
    """Wait for so many sixtieths of a second, or for a key. From 32768 up, only for a key."""
    keyboard = machine.devices.keyboard
    if frames >= _FOR_EVER:
        _notice_break(machine, keyboard.wait())
        return
    for _ in range(frames):
        if key := keyboard.poll():
            _notice_break(machine, key)
            return
        machine.devices.clock.spend(FRAME_SECONDS)


def _notice_break(machine: Ts1000, key: Key | None) -> None:
    """SPACE is BREAK, which the machine tests for only before the next line."""
    if key == " ":
        machine.devices.host.break_requested = True
        machine.loop.unlink()

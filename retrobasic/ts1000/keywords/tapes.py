"""SAVE and LOAD. The tape is a folder, and each program on it a .P file."""

from __future__ import annotations

import re
from itertools import count
from typing import TYPE_CHECKING

from retrobasic.devices.disk import Disk
from retrobasic.devices.ts_characters import INVERSE, plain
from retrobasic.engine.ending import Halt
from retrobasic.errors import RetrobasicError
from retrobasic.ts1000 import parser
from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.program import DIRECT, LINE_OVERHEAD
from retrobasic.ts1000.system_variables import PROGRAM
from retrobasic.ts1000.tape import find_image, read_tape
from retrobasic.ts1000.vocabulary import STRING, command

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000

_EXTENSIONS = (".P", ".81", ".P81")
_LONGEST_STEM = 64


def _stem(name: bytes) -> str:
    """The name as any host can hold it."""
    stem = re.sub(r"[^A-Z0-9 .+=,()-]", "_", plain(name)).strip(" .").removesuffix(".P")
    return stem[:_LONGEST_STEM] or "_"


def _tape_fault(machine: Ts1000, note: str) -> BasicError:
    """The machine would wait for ever, until its user pressed BREAK."""
    machine.devices.host.announce(note)
    return BasicError(Code.BREAK)


@command("SAVE", STRING)
def save(machine: Ts1000, name: bytes) -> None:
    """Write the program, screen and variables to NAME.P. Saved by a program, it starts itself."""
    if not name:
        raise BasicError(Code.EMPTY_NAME)
    _invert_last_character(machine)
    disk, wanted = machine.devices.disk, f"{_stem(name)}.P"
    try:
        file = _changeable_name(disk, _stem(name))
        disk.write([file], machine.memory.to_tape().image())
    except OSError as error:
        raise _tape_fault(machine, f"cannot save {wanted}: {error.strerror}") from None
    reason = "" if file == wanted else f", because {wanted} may be changed only with --disk"
    machine.devices.host.announce(f"saved {file}{reason}")


def _changeable_name(disk: Disk, stem: str) -> str:
    names = (f"{stem}-{number}.P" if number > 1 else f"{stem}.P" for number in count(1))
    return next(name for name in names if disk.may_change([name]))


def _invert_last_character(machine: Ts1000) -> None:
    """The ROM marks the end of the name in the very place where the name is kept."""
    if machine.line == DIRECT:
        return
    line = machine.program.lines[machine.program.index_from(machine.line)]
    *_, keyword, (kind, value) = parser.symbols(line.codes)
    if keyword.value == "SAVE" and kind == "STRING":
        address = PROGRAM + line.offset + LINE_OVERHEAD + len(line.codes.rstrip(b"\0")) - 3
        machine.memory.poke(address, value[-1] | INVERSE)
    elif keyword.value == "SAVE" and isinstance(machine.variables.get(value), bytearray):
        machine.variables[value][-1] |= INVERSE


@command("LOAD", STRING)
def load(machine: Ts1000, name: bytes) -> int:
    """Read NAME.P, NAME.81 or NAME.P81. With an empty name, the first of those in the folder."""
    disk = machine.devices.disk
    try:
        tapes = [path for path in disk.entries([]) if path.suffix.upper() in _EXTENSIONS]
        matches = [path for path in tapes if not name or path.stem.upper() == _stem(name)]
        if not matches:
            raise RetrobasicError("there is no such tape in the folder")
        if (image := find_image(disk.read([matches[0].name]))) is None:
            raise RetrobasicError(f"{matches[0].name} is not a ZX81 tape")
        start = machine.insert(read_tape(image))
    except (OSError, RetrobasicError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise _tape_fault(machine, f'cannot load "{plain(name)}": {cause}') from None
    if start is None:
        machine.console.clear()
        machine.line = DIRECT
        raise Halt
    return start

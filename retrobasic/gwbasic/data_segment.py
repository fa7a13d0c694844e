"""BASIC's own 64K, as a view: the program, the scalars, the arrays, free space, the strings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from retrobasic.devices.patching import patched
from retrobasic.gwbasic.arrays import Array
from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.numbers.binary import pack, unpack
from retrobasic.gwbasic.program import START_ADDRESS
from retrobasic.gwbasic.values import SIZE, Located
from retrobasic.gwbasic.variables import FUNCTION, Cell, bare_name, type_of
from retrobasic.gwbasic.vocabulary import STRING

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic

_KEY_TEXT_POINTER = 106
_GRAPHICS_TEXT_COLOUR = 78
_TOP_BIT = 0x80


def _word(number: int) -> bytes:
    return (number & 0xFFFF).to_bytes(2, "little")


class _Entry(NamedTuple):
    slot: int
    start: int
    head: bytes
    end: int

    @property
    def value_start(self) -> int:
        return self.start + len(self.head)


class DataSegment:
    def __init__(self, machine: GwBasic) -> None:
        self._machine = machine
        self._strings = machine.strings
        self._variables = machine.variables
        self._spare: dict[int, int] = {}
        """What POKE has left wherever BASIC keeps nothing."""

    def _entries(self) -> Iterator[_Entry]:
        """The variables in memory's order: the scalars and then the arrays, each oldest first."""
        variables, start = self._variables, self._strings.variables_start
        for slot in sorted(variables.created, key=lambda s: isinstance(variables.values[s], Array)):
            end = start + variables.created[slot]
            yield _Entry(
                slot, start, _head(variables.slots.names[slot], variables.values[slot]), end
            )
            start = end

    def address_of(self, cell: Cell) -> int:
        require(cell.slot in self._variables.created)
        self._machine.place_strings()
        entry = next(entry for entry in self._entries() if entry.slot == cell.slot)
        return entry.value_start + (cell.offset or 0) * self._size_of(cell.slot)

    def _size_of(self, slot: int) -> int:
        return SIZE[type_of(self._variables.slots.names[slot])]

    def _entry_at(self, address: int) -> _Entry | None:
        if not 0 <= address - self._strings.variables_start < self._variables.size:
            return None
        return next(entry for entry in self._entries() if address < entry.end)

    def _cell_at(self, entry: _Entry, address: int) -> tuple[Cell, int]:
        """The cell that holds an address, and which of its bytes that is."""
        offset, byte = divmod(address - entry.value_start, self._size_of(entry.slot))
        is_array = isinstance(self._variables.values[entry.slot], Array)
        return Cell(entry.slot, offset if is_array else None), byte

    def _numeric_array(self, entry: _Entry) -> Array | None:
        value = self._variables.values[entry.slot]
        return value if isinstance(value, Array) and not isinstance(value.cells[0], bytes) else None

    def value_at(self, address: int) -> Any:
        entry = self._entry_at(address)
        if entry is None or address < entry.value_start:
            raise BasicError(Code.ILLEGAL_FUNCTION_CALL)
        return self._variables[self._cell_at(entry, address)[0]]

    def peek(self, address: int) -> int:
        machine = self._machine
        if address < START_ADDRESS:
            return self._low_memory().get(address, self._spare.get(address, 0))
        if address < self._strings.variables_start:
            return machine.program.data[address - START_ADDRESS]
        if entry := self._entry_at(address):
            if address < entry.value_start:
                return entry.head[address - entry.start]
            if array := self._numeric_array(entry):
                return array.read_bytes(address - entry.value_start, 1)[0]
            cell, byte = self._cell_at(entry, address)
            return _packed(self._variables[cell])[byte]
        if address >= self._strings.bottom:
            for cell in self._strings.covering(address):
                text: Located = self._variables[cell]
                return text[address - text.address]
        return self._spare.get(address, 0)

    def _low_memory(self) -> dict[int, int]:
        machine, start = self._machine, self._strings.variables_start
        end = start + self._variables.size
        arrays = (e for e in self._entries() if isinstance(self._variables.values[e.slot], Array))
        words = {0x2C: self._strings.memory_top, 0x2E: machine.line, 0x30: START_ADDRESS}
        words |= {0x358: start, 0x35A: next((entry.start for entry in arrays), end), 0x35C: end}
        runs = {address: _word(word) for address, word in words.items()}
        runs |= {buffer.address: bytes(buffer.data) for buffer in machine.files.buffers.values()}
        return {start + n: byte for start, run in runs.items() for n, byte in enumerate(run)}

    def poke(self, address: int, byte: int) -> None:
        machine = self._machine
        if entry := self._entry_at(address):
            if address >= entry.value_start:  # a variable's name and size cannot be changed
                self._poke_value(entry, address, byte)
            return
        if address < START_ADDRESS:
            self._poke_low_memory(address, byte)
        elif address < self._strings.variables_start:
            machine.patch_program(patched(machine.program.data, address - START_ADDRESS, byte))
        else:
            self._spare[address] = byte
        if (
            START_ADDRESS <= address < self._strings.variables_start
            or address >= self._strings.bottom
        ):
            for cell in self._strings.covering(address):
                text: Located = self._variables[cell]
                self._variables[cell] = Located(
                    patched(text, address - text.address, byte), text.address
                )

    def _poke_low_memory(self, address: int, byte: int) -> None:
        machine = self._machine
        self._spare[address] = byte
        if address == _KEY_TEXT_POINTER and byte == 0:
            machine.keys.drop_spelling()
        elif address == _GRAPHICS_TEXT_COLOUR and machine.screen.bios_mode in (4, 5):
            machine.console.attribute = byte & 3
        for buffer in machine.files.buffers.values():
            if 0 <= address - buffer.address < len(buffer.data):
                buffer.write(address - buffer.address, bytes([byte]))

    def _poke_value(self, entry: _Entry, address: int, byte: int) -> None:
        if array := self._numeric_array(entry):
            array.write_bytes(address - entry.value_start, bytes([byte]))
            return
        cell, position = self._cell_at(entry, address)
        data = patched(_packed(self._variables[cell]), position, byte)
        if len(data) == SIZE[STRING]:
            start = int.from_bytes(data[1:], "little")
            text = bytes(self.peek(start + n & 0xFFFF) for n in range(data[0]))
            self._variables[cell] = Located(text, start)
        else:
            self._variables[cell] = unpack(data)


def _packed(value: Any) -> bytes:
    """A string's own bytes are its length and its address."""
    if isinstance(value, bytes):
        return bytes([len(value) % 256]) + _word(getattr(value, "address", 0))
    return pack(value)


def _head(name: str, value: object) -> bytes:
    letters = bare_name(name).encode().ljust(2, b"\0")
    first = letters[0] | (_TOP_BIT if name.startswith(FUNCTION) else 0)
    rest = [letter | _TOP_BIT for letter in letters[2:]]
    head = bytes([SIZE[type_of(name)], first, letters[1], len(rest), *rest])
    if not isinstance(value, Array):
        return head
    shape = bytes([len(value.sizes) % 256]) + b"".join(map(_word, reversed(value.sizes)))
    return head + _word(len(shape) + value.byte_size) + shape

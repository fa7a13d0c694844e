"""Memory, as a view: PEEK, POKE and tapes reach the machine's state through its addresses.

In order: the system variables, the program, the display file, the variables, free memory and
the stack. A program that never looks pays nothing for any of it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.devices.fonts import FONT_IN_ROM, ROM_SIZE
from retrobasic.devices.patching import patched
from retrobasic.devices.ts_screen import COLUMNS, ROWS
from retrobasic.engine.ending import NotEmulated
from retrobasic.ts1000 import system_variables as system
from retrobasic.ts1000.errors import BasicError, Code
from retrobasic.ts1000.keyboard_layout import matrix_position
from retrobasic.ts1000.system_variables import RAM_START, SystemVariables
from retrobasic.ts1000.tape import Tape
from retrobasic.ts1000.variable_bytes import packed_variables, unpacked_variables

if TYPE_CHECKING:
    from retrobasic.ts1000.machine import Ts1000

LARGEST_RAM = 16384
_FULL_DISPLAY_NEEDS = 19712  # with RAMTOP below this, CLS collapses the display file
_KEPT_FREE = 36
_STACKS = 24  # the calculator's and the processor's, in a simple statement
_GOSUB_SIZE = 2
_MARGINS = {50: 55, 60: 31}
_PRINTER_ROW = slice(system.PRBUFF - RAM_START, system.PRBUFF - RAM_START + COLUMNS)


class Memory:
    def __init__(self, machine: Ts1000) -> None:
        self._machine = machine
        self._model = machine.devices.model
        self._spare = bytearray(1024 * self._model.kilobytes)
        """What POKE has left wherever BASIC keeps nothing."""
        self._rom_missed = False
        self.reset(RAM_START + len(self._spare))

    def reset(self, ram_top: int) -> None:
        """As NEW does. Only now does a changed RAMTOP move the stack, sparing what is above."""
        self.stack_top = min(max(ram_top, system.PROGRAM), RAM_START + len(self._spare))
        self._spare[: self.stack_top - RAM_START] = bytes(self.stack_top - RAM_START)
        self.system = SystemVariables()
        self.system.set_word(system.RAMTOP, ram_top)
        self._machine.screen.collapsed = ram_top < _FULL_DISPLAY_NEEDS

    def make_room(self, size: int) -> None:
        """Report 4 unless `size` more bytes would fit."""
        machine = self._machine
        stacks = _STACKS + _GOSUB_SIZE * len(machine.return_lines)
        if self._boundaries()[-1] + size + _KEPT_FREE > self.stack_top - stacks:
            raise BasicError(Code.OUT_OF_MEMORY)

    def _boundaries(self) -> tuple[int, int, int]:
        """D_FILE, VARS and E_LINE."""
        machine = self._machine
        d_file = system.PROGRAM + len(machine.program.data)
        variables = d_file + machine.screen.offset_of(ROWS)
        return d_file, variables, variables + machine.variables.size + 1

    def _in_ram(self, address: int) -> int | None:
        """The hardware ignores most address lines, so ROM and RAM both repeat."""
        return RAM_START + address % len(self._spare) if address & RAM_START else None

    def peek(self, wanted: int) -> int:
        if (address := self._in_ram(wanted)) is None:
            return self._peek_rom(wanted % ROM_SIZE)
        machine = self._machine
        d_file, variables, e_line = self._boundaries()
        if address < system.PROGRAM:
            return self._current_system_variables().byte(address)
        if address < d_file:
            return machine.program.data[address - system.PROGRAM]
        if address < variables:
            return machine.screen.display_file()[address - d_file]
        if address < e_line:
            return packed_variables(machine.variables)[address - variables]
        return self._spare[address - RAM_START]

    def _peek_rom(self, address: int) -> int:
        if self._model.rom:
            return self._model.rom[address]
        if address >= FONT_IN_ROM.start:
            return self._machine.screen.font[address - FONT_IN_ROM.start]
        if not self._rom_missed:
            self._rom_missed = True
            note = f"line {self._machine.line} reads the ROM, and gets 0; --rom supplies yours"
            self._machine.devices.host.announce(note)
        return 0

    def poke(self, wanted: int, byte: int) -> None:
        if (address := self._in_ram(wanted)) is None:
            return
        machine = self._machine
        d_file, variables, e_line = self._boundaries()
        if address < system.PROGRAM:
            self._current_system_variables().set_byte(address, byte)
            self._obey_system_variables()
            self._obey_error_number()
        elif address < d_file:
            machine.set_program(patched(machine.program.data, address - system.PROGRAM, byte))
        elif address < variables:
            display_file = machine.screen.display_file()
            machine.screen.set_display_file(patched(display_file, address - d_file, byte))
        elif address < e_line:
            data = patched(packed_variables(machine.variables), address - variables, byte)
            try:
                self._set_variables(data)
            except ValueError:
                raise NotEmulated("a POKE that wrecks the variables") from None
        else:
            self._spare[address - RAM_START] = byte

    def _current_system_variables(self) -> SystemVariables:
        """Bring those that the emulator keeps elsewhere up to date."""
        machine, console = self._machine, self._machine.console
        d_file, variables, e_line = self._boundaries()
        lines, following = machine.program.lines, machine.program.index_from(machine.line + 1)
        printed = min(console.column, len(machine.screen.rows[min(console.row, ROWS - 1)]))
        for address, word in {
            system.ERR_SP: self.stack_top - 4 - _GOSUB_SIZE * len(machine.return_lines),
            system.PPC: machine.line,
            system.D_FILE: d_file,
            system.DF_CC: d_file + machine.screen.offset_of(console.row) + printed,
            system.VARS: variables,
            system.E_LINE: e_line,
            system.STKBOT: e_line,
            system.STKEND: e_line,
            system.LAST_K: matrix_position(machine.devices.keyboard.held),
            system.NXTLIN: system.PROGRAM + lines[following].offset
            if lines[following:]
            else d_file,
            system.SEED: machine.generator.state,
            system.FRAMES: machine.timer.frames,
            system.S_POSN: ROWS - console.row << 8 | COLUMNS + 1 - console.column,
        }.items():
            self.system.set_word(address, word)
        for address, byte in {
            system.DF_SZ: console.lower_rows,
            system.MARGIN: _MARGINS[self._model.hertz],
            system.PR_CC: system.PRBUFF + machine.printer.column | 0x80,
            system.CDFLAG: 0 if machine.timer.fast else system.SLOW_WANTED | system.SLOW_NOW,
        }.items():
            self.system.set_byte(address, byte)
        self.system[_PRINTER_ROW] = machine.printer.cells
        return self.system

    def _obey_system_variables(self) -> None:
        machine, console = self._machine, self._machine.console
        machine.generator.state = self.system.word(system.SEED)
        machine.timer.frames = self.system.word(system.FRAMES)
        machine.timer.set_fast(not self.system.byte(system.CDFLAG) & system.SLOW_WANTED)
        machine.screen.collapsed = self.system.word(system.RAMTOP) < _FULL_DISPLAY_NEEDS
        machine.printer.cells[:] = self.system[_PRINTER_ROW]
        console.lower_rows = self.system.byte(system.DF_SZ)
        console.column = max(COLUMNS + 1 - self.system.byte(system.S_POSN), 0) % (COLUMNS + 1)
        console.row = max(ROWS - self.system.byte(system.S_POSN + 1), 0)

    def _obey_error_number(self) -> None:
        """ERR_NR is one less than a report, and any value below 128 stops the program."""
        if (number := self.system.byte(system.ERR_NR)) < 128:
            self.system.set_byte(system.ERR_NR, system.NO_ERROR)
            reports = {code.value: code for code in Code}
            raise BasicError(reports.get(number + 1, Code.FINISHED))

    def _set_variables(self, data: bytes) -> None:
        entries = list(unpacked_variables(data))
        variables = self._machine.variables
        variables.clear()
        for name, value, loop in entries:
            variables.restore(name, value, loop)

    def to_tape(self) -> Tape:
        machine, head = self._machine, SystemVariables()
        head[:] = self._current_system_variables()
        head.set_byte(system.CDFLAG, head.byte(system.CDFLAG) & system.SLOW_WANTED)
        variables = packed_variables(machine.variables)
        return Tape(head, machine.program.data, machine.screen.display_file(), variables)

    def from_tape(self, tape: Tape) -> int | None:
        """Load a tape, and give the index of the line at which it starts itself, if it does."""
        machine = self._machine
        loaded = system.VERSN - RAM_START
        self.system[loaded:] = tape.system_variables[loaded:]
        self._obey_system_variables()
        machine.set_program(tape.program)
        machine.screen.set_display_file(tape.display_file)
        self._set_variables(tape.variables)
        offset = self.system.word(system.NXTLIN) - system.PROGRAM
        return next(
            (n for n, line in enumerate(machine.program.lines) if line.offset == offset), None
        )

"""The three file numbers, and opening and closing what they stand for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.files.devices import device_named, open_device
from retrobasic.gwbasic.files.dos import Dos, Name
from retrobasic.gwbasic.files.open_files import InputFile, OpenFile, OutputFile, RandomFile
from retrobasic.gwbasic.files.reading import Input
from retrobasic.gwbasic.files.records import LONGEST_RECORD, RecordBuffer
from retrobasic.gwbasic.files.sharing import UNSPECIFIED, Sharing
from retrobasic.gwbasic.output import Output
from retrobasic.gwbasic.program_files import END_OF_FILE

if TYPE_CHECKING:
    from retrobasic.gwbasic.machine import GwBasic

PROGRAM_EXTENSION = ".BAS"

_BUFFER_ADDRESSES = {1: 4073, 2: 4267, 3: 4461}


class Files:
    def __init__(self, machine: GwBasic) -> None:
        self.dos = Dos(machine.devices.disk, machine.devices.host)
        self.buffers = {
            number: RecordBuffer(address, machine.variables)
            for number, address in _BUFFER_ADDRESSES.items()
        }
        self._machine = machine
        self._open: dict[int, OpenFile] = {}

    def get(self, number: int, closed: Code = Code.BAD_FILE_NUMBER) -> OpenFile:
        if number not in self._open:
            raise BasicError(closed if number in self.buffers else Code.BAD_FILE_NUMBER)
        return self._open[number]

    def input(self, number: int, closed: Code = Code.BAD_FILE_NUMBER) -> Input:
        if (source := self.get(number, closed).input) is None:
            raise BasicError(Code.BAD_FILE_MODE)
        return source

    def output(self, number: int) -> Output:
        if (output := self.get(number).output) is None:
            raise BasicError(Code.BAD_FILE_MODE)
        return output

    def random(self, number: int, closed: Code = Code.BAD_FILE_NUMBER) -> RandomFile:
        if not isinstance(file := self.get(number, closed), RandomFile):
            raise BasicError(Code.BAD_FILE_MODE)
        return file

    def open(
        self,
        path: bytes,
        mode: bytes,
        number: int,
        size: int | None,
        sharing: Sharing = UNSPECIFIED,
    ) -> None:
        sharing.check_mode(mode)
        if mode not in (b"I", b"O", b"A", b"R"):
            raise BasicError(Code.BAD_FILE_MODE)
        require(size is None or 1 <= size <= LONGEST_RECORD)
        if number not in self.buffers:
            raise BasicError(Code.BAD_FILE_NUMBER)
        if number in self._open:
            raise BasicError(Code.FILE_ALREADY_OPEN)
        if device := device_named(path):
            self._open[number] = open_device(self._machine, device, mode)
            return
        name = self.dos.name_to_open(path)
        if mode in b"OA":
            self.require_closed(name)
        if any(sharing.conflicts_with(file.sharing) for file in self._openings(name)):
            raise BasicError(Code.PERMISSION_DENIED)
        if mode == b"I":
            self._open[number] = InputFile(name, self.dos.read(name))
        elif mode == b"R":
            data, buffer = self._shared_data(name), self.buffers[number]
            self._open[number] = RandomFile(self.dos, name, data, buffer, size or LONGEST_RECORD)
        else:
            start = self._contents(name).partition(END_OF_FILE)[0] if mode == b"A" else b""
            self._open[number] = OutputFile(self.dos, name, start)
        self._open[number].sharing = sharing

    def _openings(self, name: Name | None) -> list[OpenFile]:
        return [file for file in self._open.values() if name and file.name == name]

    def lock(self, number: int, records: range) -> None:
        file = self.get(number)
        held = (lock for opening in self._openings(file.name) for lock in opening.locks)
        if any(lock.start < records.stop and records.start < lock.stop for lock in held):
            raise BasicError(Code.PERMISSION_DENIED)
        file.locks |= {records}

    def unlock(self, number: int, records: range) -> None:
        file = self.get(number)
        if records not in file.locks:
            raise BasicError(Code.PERMISSION_DENIED)
        file.locks -= {records}

    def for_record(self, number: int, record: int | None, access: str) -> RandomFile:
        """A random file, if this record of it, or else the next, may be read or written."""
        file = self.random(number, Code.BAD_FILE_MODE)
        others = [opening for opening in self._openings(file.name) if opening is not file]
        is_denied = any(access in (other.sharing.denied or ()) for other in others)
        if is_denied or access not in (file.sharing.access or {access}):
            raise BasicError(Code.PATH_FILE_ACCESS_ERROR)
        record = file.location() + 1 if record is None else record
        if any(record in lock for other in others for lock in other.locks):
            raise BasicError(Code.PERMISSION_DENIED)
        return file

    def _contents(self, name: Name) -> bytes:
        """A file that is not there is made."""
        with self.dos.errors():
            if not self.dos.disk.locate(name).exists():
                self.dos.write(name, b"")
        return self.dos.read(name)

    def _shared_data(self, name: Name) -> bytearray:
        for file in self._openings(name):
            if isinstance(file, RandomFile):
                return file.data
        return bytearray(self._contents(name))

    def read_whole(self, path: bytes) -> bytes:
        """A program or a memory image, which takes no file number."""
        if device := device_named(path):
            open_device(self._machine, device, b"I")  # an absent one has an error of its own
            raise BasicError(Code.BAD_FILE_MODE)
        return self.dos.read(self.dos.name_to_open(path, PROGRAM_EXTENSION))

    def write_whole(self, path: bytes, data: bytes) -> None:
        if device_named(path):
            raise BasicError(Code.BAD_FILE_MODE)
        name = self.dos.name_to_open(path, PROGRAM_EXTENSION)
        self.require_closed(name)
        self.dos.write(name, data)

    def require_closed(self, name: Name) -> None:
        if self._openings(name):
            raise BasicError(Code.FILE_ALREADY_OPEN)

    def close(self, *numbers: int) -> None:
        """These files or, if none is named, all of them."""
        for number in numbers or list(self._open):
            if file := self._open.pop(number, None):
                file.flush()

    def flush(self) -> None:
        for file in self._open.values():
            try:
                file.flush()
            except BasicError as error:
                self._machine.devices.host.announce(f"an open file was not saved: {error.message}")

"""What OPEN's ACCESS, SHARED and LOCK ask for, when one file is open under two numbers."""

from typing import NamedTuple

from retrobasic.gwbasic.errors import BasicError, Code

READ, WRITE = "READ", "WRITE"
_BOTH = frozenset((READ, WRITE))
_ACCESS_BY_MODE = {b"I": {READ}, b"O": {WRITE}, b"A": _BOTH}


class Sharing(NamedTuple):
    access: frozenset[str] = frozenset()
    """What this opening may do. Empty if OPEN did not say."""
    denied: frozenset[str] | None = None
    """What others may not do. None if OPEN said neither SHARED nor LOCK."""

    def check_mode(self, mode: bytes) -> None:
        if self.access and self.access != _ACCESS_BY_MODE.get(mode, self.access):
            appending = mode == b"A" and WRITE in self.access
            raise BasicError(Code.PATH_FILE_ACCESS_ERROR if appending else Code.SYNTAX_ERROR)

    def conflicts_with(self, other: "Sharing") -> bool:
        if self.denied is None or other.denied is None:
            return self.denied != other.denied
        is_exclusive = _BOTH in (self.denied, other.denied)
        return is_exclusive or bool(self.denied & other.access or other.denied & self.access)


UNSPECIFIED = Sharing()

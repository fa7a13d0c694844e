"""The one stack that GOSUB, FOR and WHILE share. It is as small as the machine's."""

from typing import Any, NamedTuple

from retrobasic.gwbasic.errors import BasicError, Code

GOSUB_SIZE, FOR_SIZE, WHILE_SIZE = 8, 19, 7
DEFAULT_SIZE = 512
_RESERVED = 256  # what the interpreter itself needs of it
_SUBROUTINE = -1


class Frame(NamedTuple):
    closer: int
    """The NEXT or WEND that ends this loop."""
    depth: int
    """The bytes in use, this frame's included."""
    detail: Any


class Stack:
    def __init__(self, size: int = DEFAULT_SIZE) -> None:
        self.size = size
        self._frames: list[Frame] = []

    def call(self, return_index: int) -> Frame:
        self._push(_SUBROUTINE, GOSUB_SIZE, return_index)
        return self._frames[-1]

    def holds(self, frame: Frame | None) -> bool:
        return any(each is frame for each in self._frames)

    def return_index(self) -> int:
        """Leave the latest subroutine, and any loops that it left open."""
        while self._frames:
            closer, _, index = self._frames.pop()
            if closer == _SUBROUTINE:
                return int(index)
        raise BasicError(Code.RETURN_WITHOUT_GOSUB)

    def open_loop(self, closer: int, size: int, detail: object = None) -> None:
        """A loop that was left by a jump is dropped when it is entered again."""
        if self._unwind_to(closer):
            self._frames.pop()
        self._push(closer, size, detail)

    def loop(self, closer: int, missing: Code) -> Any:
        """The detail of the loop that a NEXT or WEND closes. Loops within it are dropped."""
        if not self._unwind_to(closer):
            raise BasicError(missing)
        return self._frames[-1].detail

    def close_loop(self) -> None:
        self._frames.pop()

    def _unwind_to(self, closer: int) -> bool:
        frames = self._frames
        for position in reversed(range(len(frames))):
            if frames[position].closer == closer:
                del frames[position + 1 :]
                return True
            if frames[position].closer == _SUBROUTINE:
                break
        return False

    def _push(self, closer: int, size: int, detail: object) -> None:
        depth = size + (self._frames[-1].depth if self._frames else 0)
        if depth > self.size - _RESERVED:
            raise BasicError(Code.OUT_OF_MEMORY)
        self._frames.append(Frame(closer, depth, detail))

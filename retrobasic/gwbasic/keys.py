"""The keyboard as BASIC reads it: code page 437, with the function keys spelling out their text."""

from collections import deque

from retrobasic.devices.keyboard import Keyboard, OutOfKeys
from retrobasic.devices.keys import FUNCTION_KEYS, Key

_POWER_ON_TEXTS = b'LIST |RUN\r|LOAD"|SAVE"|CONT\r|,"LPT1:"\r|TRON\r|TROFF\r|KEY |SCREEN 0,0,0\r'
_ARROW = b"\x1b"
_VAIN_POLLS = 20_000


def encoded(key: Key) -> bytes:
    return key.encode("cp437", "replace")


class Keys:
    def __init__(self, keyboard: Keyboard, *, attended: bool) -> None:
        self.function_texts = _POWER_ON_TEXTS.split(b"|")
        self._keyboard = keyboard
        self._attended = attended
        self._spelling: deque[Key] = deque()
        self._vain_polls = 0

    def labels(self) -> list[bytes]:
        return [text.replace(b"\r", _ARROW) for text in self.function_texts]

    def wait(self) -> Key:
        return self._spelling.popleft() if self._spelling else self._expanded(self._keyboard.wait())

    def poll(self) -> Key | None:
        """With nobody there, a program that keeps on asking is taken to be waiting for a key."""
        if self._spelling:
            return self._spelling.popleft()
        if key := self._keyboard.poll():
            return self._expanded(key)
        self._vain_polls += 1
        if self._vain_polls >= _VAIN_POLLS and not self._attended:
            raise OutOfKeys
        return None

    def _expanded(self, key: Key) -> Key:
        if key in FUNCTION_KEYS and (text := self.function_texts[FUNCTION_KEYS.index(key)]):
            self._spelling.extend(text.decode("cp437"))
            return self._spelling.popleft()
        return key

"""The keyboard: scripted keys first, then whatever a person types."""

from collections import deque
from collections.abc import Callable, Iterable

from retrobasic.devices.host import FRAME_SECONDS, Closed, Host
from retrobasic.devices.keys import Key, split_keys


class OutOfKeys(Exception):
    """The program wants a key and none will ever come."""


class Keyboard:
    """Hands over a key only when the program asks for one."""

    def __init__(self, host: Host) -> None:
        self.supply: Callable[[], str | None] | None = None
        """Asked for more key-file text when no key is waiting, until it has none to give."""
        self.on_key: Callable[[Key], None] | None = None
        """Told of each key as the program takes it."""
        self._host = host
        self._waiting: deque[Key] = deque()

    def press(self, keys: Iterable[Key]) -> None:
        self._waiting.extend(keys)

    def poll(self) -> Key | None:
        """The next key, if there is one now."""
        if not self._waiting and self.supply:
            if text := self.supply():
                self.press(split_keys(text))
            else:
                self.supply = None
        if not self._waiting:
            return None
        key = self._waiting.popleft()
        if self.on_key:
            self.on_key(key)
        return key

    def wait(self) -> Key:
        """The next key, however long it takes."""
        while (key := self.poll()) is None:
            if not self._host.live:
                raise OutOfKeys
            try:
                self._host.attend(FRAME_SECONDS)
            except Closed:
                raise OutOfKeys from None
        return key

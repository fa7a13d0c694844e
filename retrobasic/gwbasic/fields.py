"""Comma-separated values, as INPUT and READ take them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrobasic.gwbasic.errors import Faults
from retrobasic.gwbasic.numbers.binary import Number
from retrobasic.gwbasic.numbers.decimal import read_number
from retrobasic.gwbasic.values import Located
from retrobasic.gwbasic.vocabulary import DOUBLE, STRING, Type

_FIELD = re.compile(rb',[ \t]*(?:"(?P<quoted>[^"]*)"?)?(?P<bare>[^,]*)')


class Field(NamedTuple):
    quoted: bytes | None
    bare: bytes

    def value(self, wanted: Type, faults: Faults) -> Number | bytes | None:
        """The string or number, not yet converted; None if the field cannot be one."""
        if self.quoted is not None:
            return self.quoted if wanted is STRING and not self.bare else None
        if wanted is STRING:
            return self.bare
        number, complete = read_number(self.bare, faults, as_double=wanted is DOUBLE)
        return number if complete else None


def split_fields(text: bytes, address: int | None = None) -> Iterator[Field]:
    """If the text is in the program, its `address` lets strings stay there."""
    for match in _FIELD.finditer(b"," + text):
        quoted, bare = match["quoted"], match["bare"].rstrip(b" \t")
        if address is not None:
            quoted = quoted and Located(quoted, address + match.start("quoted") - 1)
            bare = Located(bare, address + match.start("bare") - 1)
        yield Field(quoted, bare)

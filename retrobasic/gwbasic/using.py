"""PRINT USING's formats."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retrobasic.gwbasic.errors import BasicError, Code, require
from retrobasic.gwbasic.numbers.binary import Number
from retrobasic.gwbasic.numbers.decimal import significant_digits
from retrobasic.gwbasic.numbers.double import Double
from retrobasic.gwbasic.output import Output

_PART = re.compile(
    rb"(?P<string>[!&]|\\ *\\)"
    rb"|(?P<plus>\+)?(?=#|\.#|\*\*|\$\$)(?P<before>(?:\*\*\$?|\$\$)?[#,]*)(?P<after>\.#*)?"
    rb"(?P<exponent>\^{4})?(?(plus)|(?P<trailing>[-+])?)"
    rb"|_?(?P<literal>.)",
    re.DOTALL,
)
_MOST_DIGITS = 24


class Template:
    """Prints values in the fields of a format, going round again if there are more values."""

    def __init__(self, text: bytes, output: Output) -> None:
        self._text = text
        self._output = output
        self._parts: Iterator[re.Match[bytes]] = _PART.finditer(text)

    def put(self, value: Number | bytes) -> None:
        field = self.advance()
        if field is None:
            require(any(part["literal"] is None for part in _PART.finditer(self._text)))
            self._parts = _PART.finditer(self._text)
            return self.put(value)
        if isinstance(value, bytes) != bool(field["string"]):
            raise BasicError(Code.TYPE_MISMATCH)
        if isinstance(value, bytes):
            width = len(value) if field[0] == b"&" else len(field[0])
            return self._output.text(value[:width].ljust(width))
        return self._output.text(_NumberField.of(field).filled(value).encode())

    def advance(self) -> re.Match[bytes] | None:
        """Print the text up to the next field, and give that field if there is one."""
        for part in self._parts:
            if part["literal"] is None:
                return part
            self._output.write(part["literal"])
        return None


class _NumberField(NamedTuple):
    plus: str
    before: str
    after: str
    exponent: str
    trailing: str

    @classmethod
    def of(cls, match: re.Match[bytes]) -> "_NumberField":
        return cls(*((match[name] or b"").decode() for name in cls._fields))

    @property
    def _places(self) -> int:
        return self.after.count("#")

    def filled(self, number: Number) -> str:
        require(len(self.before) + self._places <= _MOST_DIGITS)
        negative = float(number) < 0
        whole, rest = self._scientific(number) if self.exponent else self._fixed(number)
        if self.trailing:
            sign, rest = "", rest + ("-" if negative else self.trailing.replace("-", " "))
        else:
            sign = "-" if negative else self.plus
        lead = sign + ("$" if "$" in self.before else "")
        width = sum(map(len, self))
        has_room_for_zero = len(lead + rest) < width and (self.after or not self.exponent)
        text = lead + (whole or ("0" if has_room_for_zero else "")) + rest
        if len(text) > width:
            return f"%{text}"
        return text.rjust(width, "*" if "*" in self.before else " ")

    def _fixed(self, number: Number) -> tuple[str, str]:
        digits, point = significant_digits(number)
        whole, rest = self._split(_rounded(digits, point + self._places))
        return (f"{int(whole):,}" if whole and "," in self.before else whole), rest

    def _scientific(self, number: Number) -> tuple[str, str]:
        digits, point = significant_digits(number)
        kept_for_sign = not (self.plus or self.trailing)
        leading = max(len(self.before) - ("$" in self.before) - kept_for_sign, 0)
        count = leading + self._places
        mantissa = _rounded(digits, count)
        if mantissa == 10**count:
            mantissa, point = mantissa // 10, point + 1
        whole, rest = self._split(mantissa)
        letter = "D" if isinstance(number, Double) else "E"
        return whole, f"{rest}{letter}{point - leading if number else 0:+03d}"

    def _split(self, scaled: int) -> tuple[str, str]:
        whole, fraction = divmod(scaled, 10**self._places)
        decimals = f"{fraction:0{self._places}d}" if self._places else ""
        return str(whole or ""), self.after[:1] + decimals


def _rounded(digits: str, count: int) -> int:
    """The first `count` digits. It is the digits that PRINT would show that are rounded."""
    if count < 0:
        return 0
    return int(digits[:count].ljust(count, "0") or "0") + (digits[count:] >= "5")

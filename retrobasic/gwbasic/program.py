"""The stored program: for each line, a link to the next, its number, its tokens and a zero."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from retrobasic.gwbasic.errors import BasicError, Code
from retrobasic.gwbasic.lexer import Lexeme, scan
from retrobasic.gwbasic.statements import Statement, cut

START_ADDRESS = 0x126E
LARGEST = 60300
"""The bytes that a program, its variables and its strings have between them."""
DIRECT = 65535
"""The line number that stands for a command given outside the program."""

_HEAD = 4
_END = b"\0\0"


def assemble(lines: Mapping[int, bytes]) -> bytes:
    """The program that these tokenised lines make."""
    data = bytearray()
    for number, tokens in sorted(lines.items()):
        end = len(data) + _HEAD + len(tokens) + 1
        if end > LARGEST:
            raise BasicError(Code.OUT_OF_MEMORY)
        data += (START_ADDRESS + end).to_bytes(2, "little") + number.to_bytes(2, "little")
        data += tokens + b"\0"
    return bytes(data) + _END


class Program:
    """A program's bytes, and the statements in them. A change makes a new Program."""

    def __init__(self, data: bytes = _END) -> None:
        self.data = data
        self.statements: list[Statement] = []
        self.line_starts: dict[int, int] = {}
        for number, lexemes in _lines(data):
            self.line_starts.setdefault(number, len(self.statements))
            self.statements += cut(number, lexemes)

    def index_of(self, line: int) -> int:
        if line not in self.line_starts:
            raise BasicError(Code.UNDEFINED_LINE_NUMBER)
        return self.line_starts[line]

    def rest_of_line(self, index: int) -> range:
        """The statements that follow one on its line."""
        end = index + 1
        while (
            end < len(self.statements) and self.statements[end].line == self.statements[index].line
        ):
            end += 1
        return range(index + 1, end)

    @cached_property
    def partners(self) -> dict[int, int]:
        """Each FOR's NEXT and each WHILE's WEND, and the reverse. The text alone pairs them."""
        partners = {}
        for opening, closing in (("FOR", "NEXT"), ("WHILE", "WEND")):
            unclosed = []
            for index, statement in enumerate(self.statements):
                if statement.keyword == opening:
                    unclosed.append(index)
                elif statement.keyword == closing and unclosed:
                    partners[index] = unclosed.pop()
                    partners[partners[index]] = index
        return partners


def _lines(data: bytes) -> Iterator[tuple[int, list[Lexeme]]]:
    position = 0
    while position + _HEAD <= len(data) and not data.startswith(_END, position):
        lexemes = list(scan(data, position + _HEAD))
        yield int.from_bytes(data[position + 2 : position + _HEAD], "little"), lexemes
        position = (lexemes[-1].end if lexemes else position + _HEAD) + 1

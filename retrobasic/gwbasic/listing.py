"""What the PC makes of a listing's text, and the files that it keeps programs in."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from retrobasic.devices.pc_characters import shown
from retrobasic.engine.ending import MachineError
from retrobasic.engine.lookalikes import lookalike, replacement_notes
from retrobasic.engine.outline import Objection, Step
from retrobasic.errors import RetrobasicError
from retrobasic.gwbasic import keywords as keywords  # importing them defines them
from retrobasic.gwbasic import program_files
from retrobasic.gwbasic.errors import Code
from retrobasic.gwbasic.lexer import Kind, Lexeme, scan
from retrobasic.gwbasic.outline import outline
from retrobasic.gwbasic.parser import parse
from retrobasic.gwbasic.program import LARGEST, Program, assemble, read_lines
from retrobasic.gwbasic.spelling import spell_line
from retrobasic.gwbasic.statements import cut
from retrobasic.gwbasic.tokens import HIGHEST_LINE, LONGEST_LINE, tokenise

GLUED_WORDS = (
    *("PRINT", "LPRINT", "INPUT", "LET", "IF", "THEN", "ELSE", "FOR", "TO", "STEP", "NEXT", "ON"),
    *("GOTO", "GOSUB", "RETURN", "DIM", "READ", "DATA", "RESTORE", "DEF", "FN", "REM", "STOP"),
    *("END", "AND", "OR", "NOT", "USING", "POKE", "RANDOMIZE", "CLS", "LOCATE", "COLOR", "WHILE"),
    *("WEND", "TAB(", "SPC(", "INT(", "RND", "ABS(", "SGN(", "SQR(", "SIN(", "COS(", "TAN("),
    *("ATN(", "LOG(", "EXP(", "LEN(", "VAL(", "ASC(", "PEEK(", "CHR$", "STR$", "MID$", "LEFT$"),
    *("RIGHT$", "INKEY$"),
)
"""The keywords that older BASICs found even inside a run of letters."""
MISSING_LINE = "stops the program with Undefined line number"
HINTS = {
    "RETURN without GOSUB": "the program ran or jumped into a subroutine without calling it",
    "Subscript out of range": "a subscript is above the array's DIM, or above 10 if it has none",
    "Out of DATA": "there are more READs than DATA items; a DATA line or a comma may be missing",
    "Type mismatch": "a string stands where a number is needed, or the reverse; a $ may be missing",
    "Overflow": "a number is too big; an integer goes up to 32767",
    "Illegal function call": "an argument is out of range",
    "Duplicate Definition": "an array is given a DIM twice, or after it has been used",
    "NEXT without FOR": "GW-BASIC pairs each FOR with just one NEXT, by their order in the text",
    "Out of memory": "an array is too big, or GOSUBs or loops are left unfinished over and over",
    "File not found": "it is looked for in the program's folder, or in that given to --disk",
    "Undefined user function": "its DEF FN has not been run yet",
}

# These parse here as variables, but would be odd names for them.
_TS1000_WORDS = {"AT", "TAB", "CODE", "LN", "ASN", "ACS"}
_TS1000_SPELLINGS = re.compile(r"%[A-Z]%[A-Z]|\\[:.']{2}|\\##|[▘▝▖▗▞▚▛▜▙▟]|\[.\]\[.\]")
_LINES_SAMPLED = 12
_LONGEST_LISTED = 4 * LONGEST_LINE
_PICTURES = {picture: chr(code) for code, picture in enumerate(shown(bytes(range(32))))}
_CHARACTERS = set(bytes(range(256)).decode("cp437"))


def normalised(lines: Mapping[int, str]) -> tuple[dict[int, str], list[str]]:
    """Lines that hold only the machine's characters, and notes on those that it lacked."""
    lacked: dict[str, tuple[int, str]] = {}

    def own(character: str, number: int) -> str:
        if character in _PICTURES and _PICTURES[character] not in "\n\r\x1a":
            return _PICTURES[character]
        return lacked.setdefault(character, (number, lookalike(character, _CHARACTERS)))[1]

    result = {
        number: "".join([c if c in _CHARACTERS else own(c, number) for c in text])
        for number, text in lines.items()
    }
    return result, replacement_notes("the PC", lacked)


def stored(lines: Mapping[int, str], comments: Sequence[str] = ()) -> bytes:
    """The program that typing these lines would leave. A syntax error waits until it is run."""
    tokenised, size = {}, 0
    for number, text in lines.items():
        if number > HIGHEST_LINE:
            raise RetrobasicError(f"line {number}: GW-BASIC's line numbers end at {HIGHEST_LINE}")
        try:
            tokenised[number] = _tokenised(text, f"{number} ")
        except RetrobasicError as cause:
            raise RetrobasicError(f"line {number}: {cause}") from None
        size += len(tokenised[number])
        if size > LARGEST:  # it will be refused, so the rest need not be read
            break
    return _within_memory(lambda: assemble(tokenised))


def _within_memory(build: Callable[[], bytes]) -> bytes:
    try:
        return build()
    except MachineError:
        raise RetrobasicError(f"the program is over GW-BASIC's {LARGEST} bytes") from None


def _tokenised(text: str, label: str = "") -> bytes:
    # LIST can make a line longer than could be typed, so a line passes if its tokens would fit.
    try:
        tokens = tokenise(text[:_LONGEST_LISTED].encode("cp437", "replace"))
    except MachineError:
        raise RetrobasicError("a whole number in it is too big") from None
    if len(text) > _LONGEST_LISTED or min(len(label + text), len(tokens)) > LONGEST_LINE:
        raise RetrobasicError(f"it is over GW-BASIC's {LONGEST_LINE} characters")
    return tokens


def objection(text: str) -> Objection | None:
    try:
        tokens = _tokenised(text)
    except RetrobasicError as cause:
        return Objection(str(cause), min(len(text), LONGEST_LINE))
    for statement in cut(0, scan(tokens)):
        if fault := parse(statement.lexemes).fault:
            reason = (
                "an operand is missing" if fault.code == Code.MISSING_OPERAND else "syntax error"
            )
            return Objection(reason, _column_of(text, fault.offset or 0))
    return None


def _column_of(text: str, offset: int) -> int:
    """The start of the longest tail of the text whose tokens are those from `offset` on."""
    tail = _tokenised(text)[offset:]
    return next((n for n in range(len(text)) if _is_tokenised_as(text[n:], tail)), len(text))


def _is_tokenised_as(text: str, tokens: bytes) -> bool:
    try:
        return _tokenised(text) == tokens
    except RetrobasicError:
        return False


def looks_native(text: str) -> bool:
    """Whether a line reads as GW-BASIC."""
    if _TS1000_SPELLINGS.search(text):
        return False
    try:
        lexemes = list(scan(_tokenised(text)))
    except RetrobasicError:
        return False
    if any(kind is Kind.NAME and value in _TS1000_WORDS for kind, value, *_ in lexemes):
        return False
    return _parses(lexemes)


def _parses(lexemes: list[Lexeme]) -> bool:
    return not any(parse(statement.lexemes).fault for statement in cut(0, lexemes))


def steps(lines: Mapping[int, str]) -> list[Step]:
    fitting = {}
    for number, text in lines.items():
        try:
            fitting[min(number, HIGHEST_LINE)] = _tokenised(text)
        except RetrobasicError:
            fitting[min(number, HIGHEST_LINE)] = tokenise(b"REM")
    return outline(Program(_within_memory(lambda: assemble(fitting))))


def spelled(program: bytes) -> dict[int, str]:
    return {
        line.number: spell_line(0, line.tokens).removeprefix(b"0 ").decode("cp437")
        for line in read_lines(program)
    }


def unpacked(data: bytes) -> bytes | None:
    """The program in a tokenised or protected file."""
    if not program_files.is_binary(data) or _is_utf_16(data):
        return None
    program = _within_memory(lambda: program_files.read_binary(data))
    opening = list(islice(read_lines(program), _LINES_SAMPLED))
    sound = [line for line in opening if line.tokens and _parses(line.lexemes)]
    if len(sound) <= len(opening) // 3:
        raise RetrobasicError("it starts as a GW-BASIC file does, but holds no program")
    return program


def _is_utf_16(data: bytes) -> bool:
    """Its marks start with the same bytes, but in a listing nearly every other byte is zero."""
    high_bytes = {codecs.BOM_UTF16_LE: data[3::2], codecs.BOM_UTF16_BE: data[2::2]}.get(data[:2])
    return high_bytes is not None and high_bytes.count(0) >= len(high_bytes) * 0.6


def _as_plain_text(program: bytes) -> bytes:
    lines = "".join(f"{number} {text}\n" for number, text in spelled(program).items())
    return lines.encode("cp437")


FORMATS: Mapping[str, Callable[[bytes], bytes]] = {
    "text": _as_plain_text,
    "dos-text": lambda program: program_files.as_text(Program(program)),
    "tokenised": lambda program: program_files.as_tokenised(Program(program)),
    "protected": lambda program: program_files.as_protected(Program(program)),
}

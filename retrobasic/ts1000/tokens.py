"""The machine's own codes for keywords, and a line's text turned into them."""

import re
from collections.abc import Iterator

from retrobasic.devices.ts_characters import CODES, SPELLINGS
from retrobasic.ts1000.errors import BasicError, Refused
from retrobasic.ts1000.numbers.binary import pack
from retrobasic.ts1000.numbers.decimal import parse_number

QUOTE = CODES['"']
NEWLINE = 118
NUMBER_MARK = 126
"""In a stored line, this follows a literal's digits, and five hidden bytes follow it."""
QUOTE_IMAGE = 192

_RUNS = {
    64: "RND INKEY$ PI",
    193: "AT TAB",
    196: "CODE VAL LEN SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK USR STR$ CHR$ NOT",
    216: "** OR AND <= >= <> THEN TO STEP",
    225: "LPRINT LLIST STOP SLOW FAST NEW SCROLL CONT DIM REM FOR GOTO GOSUB INPUT LOAD LIST",
    241: "LET PAUSE NEXT POKE PRINT PLOT RUN SAVE RAND IF CLS UNPLOT CLEAR RETURN COPY",
}
KEYWORDS = {
    code: word for first, run in _RUNS.items() for code, word in enumerate(run.split(), first)
}
TOKENS = {word: code for code, word in KEYWORDS.items()}
FIRST_STATEMENT = TOKENS["LPRINT"]

_STATEMENTS = {word for word, code in TOKENS.items() if code >= FIRST_STATEMENT}
_STATEMENT = re.compile(f" *({'|'.join(sorted(_STATEMENTS))})")
_STRING = re.compile(r'"(?:\\..|%.|""|[^"])*"?')
_WORD = re.compile(r" *([A-Z][A-Z0-9]*\$?|\*\*|<=|>=|<>) *")
_CHARACTER = re.compile(r"\\..|%.|.", re.DOTALL)
_STRING_CHARACTER = re.compile(r'""|\\..|%.|.', re.DOTALL)
_SPELLED = {spelling: code for code, spelling in SPELLINGS.items()} | {'""': QUOTE_IMAGE}

_AS_TEXT = {code: character for character, code in CODES.items()}
_LITERAL = re.compile(
    r'"[^"]*"?|[A-Z][A-Z0-9 ]*|(?P<number>(?=[\d.])[\d ]*(?:\.[\d ]*)?(?:E *[-+]?[\d ]*)?)'
)


def tokenise(text: str) -> bytes:
    """The stored form of a statement, given as a listing spells it."""
    codes = bytes(_codes(text.upper()))
    code, rem, remark = codes.partition(bytes([TOKENS["REM"]]))
    return with_hidden_numbers(code) + rem + remark


def _codes(text: str) -> Iterator[int]:
    position = 0
    statement_due = True
    while position < len(text):
        if statement_due and (match := _STATEMENT.match(text, position)):
            yield TOKENS[match[1]]
            if match[1] == "REM":
                yield from _characters(_CHARACTER, text[match.end() :].removeprefix(" "))
                return
            position = len(text) - len(text[match.end() :].lstrip(" "))
            statement_due = False
        elif match := _STRING.match(text, position):
            yield QUOTE
            yield from _characters(_STRING_CHARACTER, match[0][1:])
            position = match.end()
        elif match := _WORD.match(text, position):
            word = match[1]
            if word in TOKENS and word not in _STATEMENTS:
                yield TOKENS[word]
                position = match.end()
            else:
                yield from _characters(_CHARACTER, text[position : match.end(1)])
                position = match.end(1)
            statement_due = word == "THEN"
        else:
            yield from _characters(_CHARACTER, text[position])
            position += 1


def _characters(pattern: re.Pattern[str], text: str) -> Iterator[int]:
    for spelling in pattern.findall(text):
        if spelling not in _SPELLED:
            raise Refused(f"the TS1000 has no character {spelling!r}")
        yield _SPELLED[spelling]


def as_text(codes: bytes) -> str:
    """One character a code, so that a pattern can search it. Keywords and graphics become `~`."""
    return "".join([_AS_TEXT.get(code, "~") for code in codes])


def with_hidden_numbers(codes: bytes) -> bytes:
    """Put each literal's value after its digits, as the editor does when it takes a line."""
    stored = bytearray()
    position = 0
    for match in _LITERAL.finditer(as_text(codes)):
        if match["number"]:
            try:
                value = parse_number(match["number"])
            except BasicError:
                raise Refused(f"the number {match['number'].strip()} is too big") from None
            stored += codes[position : match.end()] + bytes([NUMBER_MARK]) + pack(value)
            position = match.end()
    return bytes(stored) + codes[position:]

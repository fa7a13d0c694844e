"""Quick judgements of a piece of text: is it the start of a line, unfinished, or prose?"""

import re
from functools import lru_cache

from retrobasic.dialects import DIALECTS
from retrobasic.gwbasic import keywords as keywords  # importing them defines them
from retrobasic.gwbasic.tokens import TOKENS as PC_TOKENS
from retrobasic.gwbasic.vocabulary import VOCABULARY as PC
from retrobasic.ts1000.tokens import FIRST_STATEMENT
from retrobasic.ts1000.tokens import TOKENS as TS_TOKENS

KEYWORDS = {*PC_TOKENS, *TS_TOKENS}

_INNER_WORDS = {*PC.functions, "TO", "THEN", "ELSE", "STEP", "USING", "OFF", "FN", "USR", "VARPTR"}
_INNER_WORDS |= {"AND", "OR", "NOT", "XOR", "EQV", "IMP", "MOD"}
_LEADERS = {word for word in PC_TOKENS if word.isalpha()} - _INNER_WORDS
_LEADERS |= {word for word, code in TS_TOKENS.items() if code >= FIRST_STATEMENT}
_LEADERS |= {"SCREEN", "PLAY", "TIMER", "GO +TO", "GO +SUB", "RANDOMISE", "CONTINUE"}

_STATEMENT = (
    rf"(?i:(?:{'|'.join(sorted(_LEADERS, reverse=True))})(?![a-z])|REM|['?]"
    r"|[a-z][\w.]{0,40}[$%!#]? *+(?:\([^=]{0,80}\) *+)?=)"
)
RUN_ON = re.compile(rf"(?:^|(?<=[\s\"]))([0-9]{{1,5}}) ++(?={_STATEMENT})")
"""A number, which is group 1, with the start of a statement of either dialect after it."""

_GLUED_STATEMENT = re.compile(r"(?:IF|FOR|NEXT|LET|GOTO|GOSUB|PRINT|INPUT|READ|DATA|DIM)\S*$")
_NOT_CODE = re.compile(
    r'"[^"]*"?|(?:\bREM|(?<!\\)\').*|(?<=\bDATA)(?:"[^"]*"?|[^":])*', re.I | re.S
)
_DANGLING = re.compile(
    r"(?:[-+*/\\^=<>(]|(?:PRINT|INPUT|[ ,])#"
    r"|\b(?:GO ?TO|GO ?SUB|THEN|ELSE|TO|STEP|AND|OR|NOT|MOD|IF|AT|TAB|AS)"
    r"|(?:^|:) *ON) *$",
    re.IGNORECASE,
)
_WORD = re.compile(r"([A-Za-z]+(?:['’-][A-Za-z]+)*)[,.;:!?]?")
_SENTENCE_WORDS = 3
LONGEST_JUDGED = 1000


def starts_statement(text: str) -> bool:
    """The text is tried as a line, since compiling the pattern twice adds 3 ms to every start."""
    text = text.lstrip()
    return bool(RUN_ON.match(f"0 {text}") or _GLUED_STATEMENT.match(text))


def code_in(text: str) -> str:
    """The text with its strings, remarks and DATA blanked out by `~`."""
    return _NOT_CODE.sub(lambda match: "~" * len(match[0]), text)


def tail_of(text: str) -> str:
    """What the text ends within: `string`, `remark`, `data`, or `code`."""
    matches = list(_NOT_CODE.finditer(text))
    if not matches or matches[-1].end() < len(text):
        return "code"
    last = matches[-1]
    if last[0].startswith('"'):
        return "string" if last[0].count('"') == 1 else "code"
    return "data" if text[: last.start()].upper().endswith("DATA") else "remark"


def is_unfinished(text: str) -> bool:
    """Whether the text stops where no sound statement would."""
    code = code_in(text)
    return bool(_DANGLING.search(code[-20:])) or code.count("(") > code.count(")")


@lru_cache(4096)
def is_sound(text: str) -> bool:
    if len(text) > LONGEST_JUDGED:
        return False
    return any(dialect.listing.looks_native(text) for dialect in DIALECTS.values())


def reads_as_prose(text: str) -> bool:
    """Whether several words stand in a row that are neither keywords nor within a string."""
    run = 0
    for word in code_in(text.replace("'", "’")).split():
        match = _WORD.fullmatch(word)
        if not match:
            run = 0
        elif len(match[1]) > 1 and match[1].upper() not in KEYWORDS:
            run += 1
        if run >= _SENTENCE_WORDS:
            return True
    return False

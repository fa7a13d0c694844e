"""A statement's lexemes, made into the grammar's symbols and parsed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrobasic.engine.ending import NotEmulated
from retrobasic.engine.grammar import Grammar, Node, ParseError, Symbol
from retrobasic.gwbasic.errors import BasicError, Code
from retrobasic.gwbasic.lexer import Kind, Lexeme, scan
from retrobasic.gwbasic.vocabulary import MARK_BY_STATEMENT, VOCABULARY

_GRAMMAR = Grammar(Path(__file__).parent, "statement", "place")
_RELATIONS = {"<", ">", "<>", "><", "<=", "=<", ">=", "=>"}
_OPERATORS = {"RELATION", "=", "+", "-", "*", "/", "\\", "^", "MOD"}
_OPERATORS |= {"NOT", "AND", "OR", "XOR", "EQV", "IMP"}


class Parsed(NamedTuple):
    """The machine runs a statement as it reads it, so what comes before a fault still happens."""

    tree: Node | None
    fault: BasicError | NotEmulated | None = None


def parse(lexemes: Sequence[Lexeme]) -> Parsed:
    if not lexemes:
        return Parsed(None)
    found = list(symbols(lexemes))
    try:
        return Parsed(_GRAMMAR.parse(found, "statement"))
    except ParseError as error:
        if missing := [value for kind, value in found if kind == "UNDEFINED"]:
            return Parsed(None, NotEmulated(missing[0]))
        unfinished = error.position == len(found) and found[-1].kind in _OPERATORS
        fault = BasicError(Code.MISSING_OPERAND if unfinished else Code.SYNTAX_ERROR)
        return Parsed(_sound_part(found[: error.position]), fault)


def parse_place(tokens: bytes) -> Node:
    lexemes = [lexeme for lexeme in scan(tokens) if lexeme.kind is not Kind.BLANK]
    try:
        return _GRAMMAR.parse(list(symbols(lexemes)), "place")
    except ParseError:
        raise BasicError(Code.ILLEGAL_FUNCTION_CALL) from None


def _sound_part(found: list[Symbol]) -> Node | None:
    """The statement as far as the fault, if that is whole; for PRINT, its whole items."""
    attempts = [found]
    if found and found[0].kind in ("PRINT", "LPRINT"):
        attempts = [[*found, Symbol(";")]]  # the line is never ended
        attempts += [found[: n + 1] for n in reversed(range(len(found))) if found[n].kind in ";,"]
    for attempt in attempts:
        with suppress(ParseError):
            return _GRAMMAR.parse(attempt, "statement")
    return None


def symbols(lexemes: Sequence[Lexeme]) -> Iterator[Symbol]:
    position = 0
    while position < len(lexemes):
        kind, value, *_ = lexemes[position]
        leading = position == 0
        if joined := _joined(lexemes[position : position + 2], leading):
            yield _keyword(joined, leading)
            position += 1
        elif kind is Kind.KEYWORD:
            yield _keyword(value, leading)
        else:
            yield Symbol(value) if kind is Kind.MARK else Symbol(kind.name, value)
        position += 1


def _joined(pair: Sequence[Lexeme], leading: bool) -> str | None:
    """Two lexemes that make one keyword, such as `<=`, `INPUT$` or `KEY OFF`."""
    if len(pair) < 2 or pair[0].kind is not Kind.KEYWORD or not isinstance(pair[1].value, str):
        return None
    first, second = pair[0].value, pair[1].value
    if first + second in _RELATIONS or (second == "$" and first + second in VOCABULARY.functions):
        return str(first + second)
    return f"{first} {second}" if leading and f"{first} {second}" in VOCABULARY.commands else None


def _keyword(word: str, leading: bool) -> Symbol:
    if word in _RELATIONS:
        return Symbol("RELATION", word)
    if word in MARK_BY_STATEMENT:
        return Symbol("DEFTYPE", word)
    if leading and word in VOCABULARY.commands:
        return Symbol("COMMAND", word)
    if word in VOCABULARY.functions and not (leading and word in _GRAMMAR.quoted):
        return Symbol("FUNCTION" if VOCABULARY.functions[word].takes else "NULLARY", word)
    if word in _GRAMMAR.quoted:
        return Symbol(word)
    return Symbol("COMMAND" if word in VOCABULARY.commands or word == "REM" else "UNDEFINED", word)

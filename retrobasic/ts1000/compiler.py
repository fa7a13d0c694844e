"""Compiling one line, or one typed answer, into a Python function."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from retrobasic.engine.emitter import MACHINE, Emitter
from retrobasic.engine.grammar import Node
from retrobasic.engine.loop import Step
from retrobasic.ts1000 import parser, timing
from retrobasic.ts1000.expressions import Expressions, Place, Value
from retrobasic.ts1000.vocabulary import VOCABULARY, Type

_CACHED = 8192  # more lines than 16K can hold


class Compiler:
    """What a statement's rule works with."""

    def __init__(self, index: int, line: int) -> None:
        self.index = index
        self.line = line
        self.out = Emitter()
        self.expressions = Expressions(self.out)
        self.following: Node | None = None
        """Set by IF: the statement after THEN, to be compiled next."""

    def apply(self, tree: Node) -> None:
        """Compile a statement, or a part of one, by the rule that is defined for it."""
        VOCABULARY.rules[tree.data](self, *tree.children)

    def evaluate(self, expression: Node) -> Value:
        value: Value = self.expressions.transform(expression)
        return value

    def value(self, expression: Node, wanted: Type) -> str:
        return self.expressions.convert(self.evaluate(expression), wanted)

    def place(self, tree: Node) -> Place:
        place: Place = self.expressions.transform(tree)
        return place

    def perform(self, behaviour: Callable[..., object], *arguments: str) -> str:
        """Call a function of the machine at this point."""
        return self.out.call(behaviour, MACHINE, *arguments)

    def go_on(self) -> None:
        self.out.line(f"return {self.index + 1}")


@lru_cache(_CACHED)
def compile_line(index: int, line: int, codes: bytes) -> Step:
    """Code depends on nothing but these arguments, so every run and program may share it."""
    compiler = Compiler(index, line)
    compiler.following = parser.parse(codes, "statement")
    symbols = list(parser.symbols(codes))
    compiler.out.line(f"{MACHINE}.line = {line}")
    while statement := compiler.following:
        compiler.following = None
        # What follows THEN takes time only if it runs.
        clause = next(
            (n + 1 for n, (kind, _) in enumerate(symbols) if kind == "THEN"), len(symbols)
        )
        compiler.out.line(f"{MACHINE}.work({timing.fast_seconds(symbols[:clause])})")
        del symbols[:clause]
        compiler.apply(statement)
    compiler.go_on()
    return compiler.out.build()


@lru_cache(_CACHED)
def compile_answer(codes: bytes, wanted: Type) -> Callable[[Any, Any], Any]:
    """The expression that INPUT or VAL was given, with its hidden numbers in place."""
    compiler = Compiler(index=0, line=0)
    compiler.out.line(f"return {compiler.value(parser.parse(codes, 'answer'), wanted)}")
    return compiler.out.build()

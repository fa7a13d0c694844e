"""Compiling one statement into a Python function."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from lark import Token

from retrobasic.engine.compiler import StatementCompiler
from retrobasic.engine.emitter import Emitter
from retrobasic.engine.ending import NotEmulated
from retrobasic.engine.grammar import Node, tokens_in
from retrobasic.engine.loop import Step
from retrobasic.gwbasic.errors import BasicError
from retrobasic.gwbasic.expressions import Expressions, Value
from retrobasic.gwbasic.parser import parse, parse_place
from retrobasic.gwbasic.program import Program
from retrobasic.gwbasic.variables import Slots, type_of
from retrobasic.gwbasic.vocabulary import VOCABULARY, Type


class Compiled(NamedTuple):
    step: Step
    assigned: list[int]
    """The slots of the scalars that it may set."""


class Compilation:
    """A program's code, made as it is needed. It holds no run's state, so runs share it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.slots = Slots()
        self._compiled: dict[tuple[int, str], Compiled] = {}
        self._readers: dict[tuple[bytes, str], Callable[[Any, Any], Any]] = {}
        self._lock = threading.Lock()

    def statement(self, index: int, implied_marks: str) -> Compiled:
        """The DEFtype table decides what a name means, so each table has code of its own."""
        key = (index, implied_marks)
        if key not in self._compiled:
            with self._lock:
                self._compiled[key] = Compiler(self, index, implied_marks).statement()
        return self._compiled[key]

    def reader(self, tokens: bytes, implied_marks: str) -> Callable[[Any, Any], Any]:
        """Code that gives the value of a variable or an element."""
        key = (tokens, implied_marks)
        if key not in self._readers:
            with self._lock:
                compiler = Compiler(self, 0, implied_marks)
                compiler.out.line(f"return {compiler.evaluate(parse_place(tokens)).code}")
                self._readers[key] = compiler.out.build()
        return self._readers[key]


class Compiler(StatementCompiler[Type]):
    vocabulary = VOCABULARY
    expressions: Expressions

    def __init__(
        self,
        compilation: Compilation,
        index: int,
        implied_marks: str,
        parameters: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(index, Emitter(*(parameters or {}).values()))
        self.program = compilation.program
        self.expressions = Expressions(self.out, compilation.slots, implied_marks, parameters or {})
        self._compilation = compilation
        self._implied_marks = implied_marks
        self._assigned: list[int] = []

    def statement(self) -> Compiled:
        tree, fault = parse(self.program.statements[self.index].lexemes)
        with self._faults_deferred():
            if tree:
                self.apply(tree)
            if fault:
                raise fault
            self.jump(self.index + 1)
        return Compiled(self.out.build(), self._assigned)

    def function(self, names: list[str], body: Node, gives: Type) -> Callable[..., Any]:
        """A DEF FN's expression, as a function of the machine, its variables and the parameters."""
        parameters = {name: f"p{position}" for position, name in enumerate(names)}
        inner = Compiler(self._compilation, self.index, self._implied_marks, parameters)
        with inner._faults_deferred():
            inner.out.line(f"return {inner.value(body, gives)}")
        return inner.out.build()

    @contextmanager
    def _faults_deferred(self) -> Iterator[None]:
        """A fault that is plain when compiling must still wait until the run gets that far."""
        try:
            yield
        except (BasicError, NotEmulated) as fault:
            self.out.line(
                f"raise {self.out.constant(type(fault))}(*{self.out.constant(fault.args)})"
            )

    def place(self, tree: Node) -> Value:
        """A variable or an element that is about to be assigned to."""
        return self.scalar(self.name_in(tree)) if tree.data == "scalar" else self.evaluate(tree)

    def scalar(self, name: Token) -> Value:
        self._assigned.append(self._compilation.slots.number(self.expressions.full_name(name)))
        return self.expressions.scalar(name)

    def name_in(self, place: Node) -> Token:
        return tokens_in(place)[0]

    def type_of(self, place: Node) -> Type:
        return type_of(self.expressions.full_name(self.name_in(place)))

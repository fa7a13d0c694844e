"""What compiling a statement involves in either dialect."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple

from retrobasic.engine.emitter import MACHINE, Emitter
from retrobasic.engine.grammar import BottomUp, Node
from retrobasic.engine.keywords import Keyword, Kind, Vocabulary


class Typed(NamedTuple, Generic[Kind]):
    """Code that stands for a value, which costs nothing more to read, and the value's type."""

    code: str
    type: Kind


class ExpressionCompiler(BottomUp, Generic[Kind]):
    """Has one method for each of the grammar's rules, given its children already compiled."""

    def __init__(self, out: Emitter) -> None:
        super().__init__(visit_tokens=False)
        self.out = out

    @abstractmethod
    def convert(self, value: Typed[Kind], wanted: Kind) -> str:
        """Code for the value as another type."""

    @abstractmethod
    def wrong_arguments(self) -> Exception:
        """The dialect's error for too many arguments, or too few."""

    def result(self, code: str, type_: Kind) -> Typed[Kind]:
        return Typed(self.out.temporary(code), type_)

    def call(self, keyword: Keyword[Kind], operands: Sequence[Typed[Kind] | None]) -> str:
        if len(operands) > len(keyword.takes):
            raise self.wrong_arguments()
        arguments = [MACHINE] * keyword.needs_machine
        for position, wanted in enumerate(keyword.takes):
            if position < len(operands) and (operand := operands[position]):
                arguments.append(self.convert(operand, wanted))
            elif position in keyword.defaults:
                arguments.append(self.out.constant(keyword.defaults[position]))
            else:
                raise self.wrong_arguments()
        return self.out.call(keyword.behaviour, *arguments)


class StatementCompiler(Generic[Kind]):
    """What a statement's rule works with."""

    vocabulary: Vocabulary[Kind]
    expressions: ExpressionCompiler[Kind]

    def __init__(self, index: int, out: Emitter) -> None:
        self.index = index
        self.out = out

    def apply(self, tree: Node, *context: object) -> None:
        """Compile a statement, or a part of one, by the rule that is defined for it."""
        self.vocabulary.rules[tree.data](self, *context, *tree.children)

    def evaluate(self, expression: Node) -> Typed[Kind]:
        value: Typed[Kind] = self.expressions.transform(expression)
        return value

    def value(self, expression: Node, wanted: Kind) -> str:
        return self.expressions.convert(self.evaluate(expression), wanted)

    def perform(self, behaviour: Callable[..., Any], *arguments: str) -> str:
        """Call a function of the machine at this point."""
        return self.out.call(behaviour, MACHINE, *arguments)

    def command(self, name: str, operands: Sequence[Typed[Kind] | None]) -> None:
        keyword = self.vocabulary.commands[name]
        result = self.expressions.call(keyword, operands)
        if keyword.jumps:
            self.jump_if_any(result)

    def jump(self, index: int | str) -> None:
        self.out.line(f"return {index}")

    def jump_if_any(self, index: str) -> None:
        with self.out.when(f"{index} is not None"):
            self.jump(index)

"""The functions that DEF FN has defined so far in a run."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from retrobasic.gwbasic.errors import BasicError, Code, Faults
from retrobasic.gwbasic.values import converted
from retrobasic.gwbasic.vocabulary import Type

_DEEPEST = 16  # an expression cannot choose not to recurse, so any small limit ends the same way


class Definition(NamedTuple):
    takes: Sequence[Type]
    body: Callable[..., Any]


class UserFunctions(dict[str, Definition]):
    def __init__(self, machine: Faults, variables: list[Any]) -> None:
        super().__init__()
        self._machine = machine
        self._variables = variables
        self._depth = 0

    def call(self, name: str, *arguments: Any) -> Any:
        if name not in self:
            raise BasicError(Code.UNDEFINED_USER_FUNCTION)
        takes, body = self[name]
        if len(arguments) != len(takes):
            raise BasicError(Code.SYNTAX_ERROR)
        if self._depth == _DEEPEST:
            raise BasicError(Code.OUT_OF_MEMORY)
        parameters = [
            converted(*pair, self._machine) for pair in zip(arguments, takes, strict=True)
        ]
        self._depth += 1
        try:
            return body(self._machine, self._variables, *parameters)
        finally:
            self._depth -= 1

"""Assembles the Python source of a statement, from the lines that the compilers give it.

A listing's text never reaches that source: names are generated, and every value other than a
plain number goes in as a constant. Each operation gets a line and a temporary of its own, which
fixes the order of evaluation and means that no expression is too deep for Python.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

MACHINE = "m"
VARIABLES = "v"


class Emitter:
    """Builds one function of the machine, its variables and any further `parameters`."""

    def __init__(self, *parameters: str) -> None:
        self._lines = [f"def compiled({', '.join([MACHINE, VARIABLES, *parameters])}):"]
        self._constants: dict[str, Any] = {}
        self._depth = 1

    def constant(self, value: object) -> str:
        """Code that stands for `value`."""
        if value is None or type(value) in (bool, int, float):
            return repr(value)
        name = f"k{len(self._constants)}"
        self._constants[name] = value
        return name

    def line(self, code: str) -> None:
        self._lines.append("    " * self._depth + code)

    def temporary(self, code: str) -> str:
        """Evaluate `code` at this point, and give the name that holds its value."""
        name = f"t{len(self._lines)}"
        self.line(f"{name} = {code}")
        return name

    def named(self, code: str) -> str:
        """Code to use several times over: as it is, or in a temporary if it ends in a call."""
        return self.temporary(code) if code.endswith(")") else code

    def invocation(self, function: Callable[..., object], *arguments: str) -> str:
        """Code for a call, not yet emitted."""
        return f"{self.constant(function)}({', '.join(arguments)})"

    def call(self, function: Callable[..., object], *arguments: str) -> str:
        """Call `function` at this point, and give the name that holds its result."""
        return self.temporary(self.invocation(function, *arguments))

    def throw(self, error: type[Exception], *arguments: object) -> None:
        """Raise a new exception at this point."""
        self.line(f"raise {self.invocation(error, *map(self.constant, arguments))}")

    def when(self, condition: str) -> AbstractContextManager[None]:
        return self._block(f"if {condition}:")

    def otherwise(self) -> AbstractContextManager[None]:
        return self._block("else:")

    @contextmanager
    def _block(self, head: str) -> Iterator[None]:
        self.line(head)
        self._depth += 1
        yield
        self._depth -= 1

    def build(self) -> Callable[..., Any]:
        namespace = dict(self._constants)
        exec(compile("\n".join(self._lines), "<BASIC>", "exec"), namespace)
        function: Callable[..., Any] = namespace["compiled"]
        return function

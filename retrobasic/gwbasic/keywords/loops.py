"""FOR and WHILE. The text pairs each with its end, and the stack says whether it is under way."""

from lark import Token

from retrobasic.engine.emitter import MACHINE
from retrobasic.engine.grammar import Node
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code
from retrobasic.gwbasic.expressions import Value
from retrobasic.gwbasic.lexer import Kind
from retrobasic.gwbasic.numbers import integer, single
from retrobasic.gwbasic.stack import FOR_SIZE, WHILE_SIZE
from retrobasic.gwbasic.vocabulary import INTEGER, NUMBER, SINGLE, rule

_STACK = f"{MACHINE}.stack"


def _partner(compiler: Compiler, missing: Code) -> int:
    if compiler.index not in compiler.program.partners:
        raise BasicError(missing)
    return compiler.program.partners[compiler.index]


def _counter_of(compiler: Compiler, index: int) -> Value | None:
    """The variable that a FOR or a NEXT names."""
    lexemes = compiler.program.statements[index].lexemes
    if len(lexemes) < 2 or lexemes[1].kind is not Kind.NAME:
        return None
    return compiler.expressions.scalar(Token("NAME", lexemes[1].value))


def _is_over(counter: str, limit: str, step: str) -> str:
    """The loop ends when the counter is on the same side of the limit as the step is of zero."""
    return (
        f"({counter} > {limit} if {step} > 0 else"
        f" {counter} < {limit} if {step} < 0 else {counter} == {limit})"
    )


@rule("for")
def for_(compiler: Compiler, name: Token, *bounds: Node | None) -> None:
    """`FOR variable=first TO limit [STEP step]`

    Start a loop, or skip it if it is already over. The variable cannot be a double.
    """
    counter = compiler.scalar(name)
    if counter.type not in (INTEGER, SINGLE):
        raise BasicError(Code.TYPE_MISMATCH)
    one = "1" if counter.type is INTEGER else "1.0"
    first, limit, step = [
        compiler.out.temporary(compiler.value(bound, counter.type) if bound else one)
        for bound in bounds
    ]
    closer = _partner(compiler, Code.FOR_WITHOUT_NEXT)
    if _counter_of(compiler, closer) not in (None, counter):
        raise BasicError(Code.NEXT_WITHOUT_FOR, compiler.program.statements[closer].line)
    compiler.out.line(f"{counter.code} = {first}")
    compiler.out.line(f"{_STACK}.open_loop({closer}, {FOR_SIZE}, ({limit}, {step}))")
    with compiler.out.when(_is_over(first, limit, step)):
        compiler.out.line(f"{_STACK}.close_loop()")
        compiler.jump(closer + 1)


@rule("next")
def next_(compiler: Compiler, name: Token | None) -> None:
    """`NEXT [variable,...]`

    Step the loop that the text pairs with this NEXT.
    """
    out = compiler.out
    opener = _partner(compiler, Code.NEXT_WITHOUT_FOR)
    counter = _counter_of(compiler, opener)
    if counter is None or counter.type not in (INTEGER, SINGLE):
        raise BasicError(Code.NEXT_WITHOUT_FOR)
    out.line(
        f"limit, step = {_STACK}.loop({compiler.index}, {out.constant(Code.NEXT_WITHOUT_FOR)})"
    )
    if counter.type is INTEGER:
        value = out.call(integer.rounded, f"{counter.code} + step")
    else:
        value = out.call(single.add, counter.code, "step", MACHINE)
    out.line(f"{counter.code} = {value}")
    with out.when(f"not {_is_over(value, 'limit', 'step')}"):
        compiler.jump(opener + 1)
    out.line(f"{_STACK}.close_loop()")


@rule("while")
def while_(compiler: Compiler, condition: Node) -> None:
    """`WHILE condition`

    Repeat up to WEND for as long as the condition is not 0.
    """
    closer = _partner(compiler, Code.WHILE_WITHOUT_WEND)
    holds = compiler.value(condition, NUMBER)
    compiler.out.line(f"{_STACK}.open_loop({closer}, {WHILE_SIZE})")
    with compiler.out.when(f"not {holds}"):
        compiler.out.line(f"{_STACK}.close_loop()")
        compiler.jump(closer + 1)


@rule("wend")
def wend(compiler: Compiler) -> None:
    """`WEND`

    Go back to the WHILE.
    """
    opener = _partner(compiler, Code.WEND_WITHOUT_WHILE)
    missing = compiler.out.constant(Code.WEND_WITHOUT_WHILE)
    compiler.out.line(f"{_STACK}.loop({compiler.index}, {missing})")
    compiler.jump(opener)

"""FOR and WHILE. The text pairs each with its end, and the stack says whether it is under way."""

from lark import Token

from retrobasic.engine.emitter import MACHINE
from retrobasic.engine.grammar import Node
from retrobasic.gwbasic.compiler import Compiler
from retrobasic.gwbasic.errors import BasicError, Code
from retrobasic.gwbasic.expressions import Value
from retrobasic.gwbasic.lexer import Kind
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


def _find_frame(compiler: Compiler, missing: Code) -> None:
    out, index = compiler.out, compiler.index
    out.line(f"closer, _, limit, step = {_STACK}.frames[-1]")
    with out.when(f"closer != {index}"):
        out.line(f"_, _, limit, step = {_STACK}.loop({index}, {out.constant(missing)})")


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
    compiler.out.line(f"{_STACK}.open_loop({closer}, {FOR_SIZE}, {limit}, {step})")
    with compiler.out.when(_is_over(first, limit, step)):
        compiler.out.line(f"{_STACK}.frames.pop()")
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
    _find_frame(compiler, Code.NEXT_WITHOUT_FOR)
    has_step = any(lexeme.value == "STEP" for lexeme in compiler.program.statements[opener].lexemes)
    step = Value("step", counter.type) if has_step else Value("1", INTEGER)
    total = compiler.expressions.arithmetic(counter, Token("PLUS", "+"), step)
    value = compiler.expressions.convert(total, counter.type)
    out.line(f"{counter.code} = {value}")
    with out.when(f"not {_is_over(value, 'limit', 'step')}" if has_step else f"{value} <= limit"):
        compiler.jump(opener + 1)
    out.line(f"{_STACK}.frames.pop()")


@rule("while")
def while_(compiler: Compiler, condition: Node) -> None:
    """`WHILE condition`

    Repeat up to WEND for as long as the condition is not 0.
    """
    closer = _partner(compiler, Code.WHILE_WITHOUT_WEND)
    holds = compiler.value(condition, NUMBER)
    compiler.out.line(f"{_STACK}.open_loop({closer}, {WHILE_SIZE})")
    with compiler.out.when(f"not {holds}"):
        compiler.out.line(f"{_STACK}.frames.pop()")
        compiler.jump(closer + 1)


@rule("wend")
def wend(compiler: Compiler) -> None:
    """`WEND`

    Go back to the WHILE.
    """
    opener = _partner(compiler, Code.WEND_WITHOUT_WHILE)
    _find_frame(compiler, Code.WEND_WITHOUT_WHILE)
    compiler.jump(opener)

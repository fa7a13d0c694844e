import math
import random
from fractions import Fraction

import pytest

from recorded import number_table
from retrobasic.gwbasic.errors import SILENT, STRICT, BasicError
from retrobasic.gwbasic.generator import Generator
from retrobasic.gwbasic.keywords import mathematics
from retrobasic.gwbasic.lexer import scan
from retrobasic.gwbasic.numbers import double, functions, integer, single, stepwise
from retrobasic.gwbasic.numbers.binary import pack, unpack
from retrobasic.gwbasic.numbers.decimal import format_number, read_number
from retrobasic.gwbasic.tokens import tokenise
from retrobasic.gwbasic.values import converted
from retrobasic.gwbasic.vocabulary import DOUBLE, SINGLE

TABLE = number_table("gwbasic")


def in_either_precision(name):
    return lambda a, b: getattr(single if isinstance(a, float) else double, name)(a, b, STRICT)


def power(a, b):
    result = functions.power(converted(a, SINGLE, STRICT), converted(b, SINGLE, STRICT), STRICT)
    return result if isinstance(a, float) else double.widen(result)


OPERATIONS = {
    "add": in_either_precision("add"),
    "sub": in_either_precision("subtract"),
    "mul": in_either_precision("multiply"),
    "div": in_either_precision("divide"),
    "pow": power,
    "int": mathematics.floor,
    "fix": mathematics.fix,
    "cint": integer.rounded,
    "csng": lambda a: double.narrow(a, STRICT),
    "sqr": functions.sqr,
    "sin": functions.sin,
    "cos": functions.cos,
    "tan": lambda a: functions.tan(a, STRICT),
    "atn": functions.atn,
    "log": functions.log,
    "exp": lambda a: functions.exp(a, STRICT),
    "rnd": lambda a: Generator().rnd(a),
    "str": format_number,
    "val": lambda text: converted(read_number(text, STRICT, as_double=True)[0], DOUBLE, STRICT),
    "literal": lambda text: next(scan(tokenise(text))).value,
}


def computed(operation, kind, *operands):
    values = [x.encode() if kind == "text" else unpack(bytes.fromhex(x)) for x in operands if x]
    try:
        result = OPERATIONS[operation](*values)
    except BasicError as error:
        return f"error {error.code}"
    return f'"{result.decode()}"' if isinstance(result, bytes) else pack(result).hex().upper()


@pytest.mark.parametrize("operation", TABLE)
def test_every_recorded_result_is_exact(operation):
    wrong = [row for row in TABLE[operation] if computed(operation, *row[:-1]) != row[-1]]
    assert wrong == []


def awkward_singles(count):
    """Pairs of close exponents whose mantissas are long runs of ones or zeros, as ties need."""
    chance = random.Random(1993)

    def one():
        pattern = chance.choice([0, 0xFFFFFF, chance.getrandbits(24)])
        mantissa = 0x800000 | pattern ^ chance.getrandbits(4) << chance.randrange(21)
        return math.ldexp(chance.choice([-1, 1]) * mantissa, chance.randrange(-40, -12))

    return [(one(), one()) for _ in range(count)]


def test_the_quick_sum_equals_the_stepwise_one():
    for a, b in awkward_singles(40_000):
        units = stepwise.add(stepwise.to_units(a), stepwise.to_units(b), stepwise.SINGLE_BITS)
        assert single.add(a, b, SILENT) == stepwise.from_units(units), (a, b)


def test_the_quick_product_equals_the_integer_one():
    for a, b in awkward_singles(20_000):
        exact = abs(stepwise.to_units(a * b))
        spare = exact.bit_length() - 27
        expected = stepwise.from_units(stepwise.nearest_even(exact >> spare << spare, 24))
        assert single.multiply(a, b, SILENT) == math.copysign(expected, a * b), (a, b)


def test_the_quick_quotient_is_correctly_rounded():
    for a, b in awkward_singles(5_000):
        exact = Fraction(a) / Fraction(b)
        last_place = Fraction(2) ** (math.frexp(exact)[1] - 24)
        assert single.divide(a, b, SILENT) == round(exact / last_place) * last_place, (a, b)

import pytest

from recorded import number_table
from retrobasic.ts1000.errors import BasicError
from retrobasic.ts1000.numbers import arithmetic, functions
from retrobasic.ts1000.numbers.binary import pack, unpack
from retrobasic.ts1000.numbers.decimal import format_number, parse_number
from retrobasic.ts1000.vocabulary import VOCABULARY

TABLE = number_table("ts1000")
OPERATIONS = {name: keyword.behaviour for name, keyword in VOCABULARY.functions.items()} | {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
    "**": functions.power,
    "=": arithmetic.equal,
    "<>": arithmetic.unequal,
    "<": arithmetic.less,
    ">": arithmetic.greater,
    "<=": arithmetic.at_most,
    ">=": arithmetic.at_least,
    "NEG": arithmetic.negate,
    "LITERAL": parse_number,
    "STR$": format_number,
}


def computed(operation, *operands):
    values = [x if operation == "LITERAL" else unpack(bytes.fromhex(x)) for x in operands if x]
    try:
        result = OPERATIONS[operation](*values)
    except BasicError as error:
        return f"!{error.code.value:X}"
    return result if isinstance(result, str) else pack(result).hex().upper()


@pytest.mark.parametrize("operation", TABLE)
def test_every_recorded_result_is_exact(operation):
    wrong = [row for row in TABLE[operation] if computed(operation, *row[:-1]) != row[-1]]
    assert wrong == []

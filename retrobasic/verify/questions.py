"""Reading from a listing what each statement asks for, and what the answer is tested against."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from retrobasic.listings.reading import Listing
from retrobasic.verify.source import QUOTED, Statement, statements_of

_NEARBY = 12  # statements after a question, where its answer is most likely to be tested
_TYPABLE = re.compile(r"[ -~]{1,24}")


class Literals(NamedTuple):
    numbers: tuple[float, ...]
    strings: tuple[str, ...]


class Question(NamedTuple):
    fields: tuple[bool, ...]
    """Whether each value is a string. There are none if it wants a single key."""
    literals: Literals
    """Those that the answer may be held against."""
    choices: tuple[int, ...]
    """The whole numbers for which it is a menu."""

    @property
    def wants_one_number(self) -> bool:
        return self.fields == (False,)


@lru_cache(4096)
def question_at(listing: Listing, index: int) -> Question:
    statements = statements_of(listing)
    words = statements[index].words if index < len(statements) else ("INPUT", "A$")
    targets = _targets(words)
    names = set(targets or [word for word in words if word.endswith("$")][:1])
    tests = [each for each in statements if "IF" in each.words and names.intersection(each.words)]
    fields = tuple(name.endswith("$") for name in targets)
    nearby = statements[index + 1 : index + 1 + _NEARBY]
    return Question(fields, _literals_in([*nearby, *tests]), _choices(nearby, names))


@lru_cache(8)
def literals_of(listing: Listing) -> Literals:
    return _literals_in(statements_of(listing))


def typable(strings: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(_TYPABLE.fullmatch, strings))


def _literals_in(statements: Sequence[Statement]) -> Literals:
    """What PRINT says and where GOTO goes are not answers."""
    testing = [each for each in statements if each.words[:1] not in (("PRINT",), ("GOTO",))]
    numbers = sorted({number for each in testing for number in each.numbers})
    strings = sorted({text for each in testing for text in each.strings})
    return Literals(tuple(numbers), typable(strings))


def _choices(following: Sequence[Statement], names: set[str]) -> tuple[int, ...]:
    """What the answer is tested for equality with before the next question, or ON's range."""
    found: set[int] = set()
    for statement in takewhile(lambda each: "INPUT" not in each.words, following):
        words = statement.words
        tested = () if words[:1] in (("FOR",), ("LET",)) or words[1:2] == ("=",) else words
        for name, sign, number in zip(tested, tested[1:], tested[2:], strict=False):
            if name in names and sign == "=" and number.isdecimal():
                found.add(int(number))
        if words[:1] == ("ON",) and names.intersection(words):
            found.update(range(1, words.count(",") + 2))
    return tuple(sorted(found - {0}))


def _targets(words: Sequence[str]) -> list[str]:
    """The variables that an INPUT sets."""
    if "RANDOMIZE" in words:
        return ["SEED"]
    if "INPUT" not in words or "INPUT$" in "".join(words).replace("LINEINPUT", ""):
        return []
    targets, depth = [], 0
    for word in words[words.index("INPUT") + 1 :]:
        depth += (word == "(") - (word == ")")
        if not depth and word != QUOTED and word[0].isalpha():
            targets.append(word)
    return targets

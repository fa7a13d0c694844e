"""Making up answers to a listing's questions."""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from retrobasic.listings.reading import Listing
from retrobasic.verify.source import QUOTED, Statement, statements_of

_NEARBY = 12  # statements after a question, where its answer is most likely to be tested
_AWKWARD_NUMBERS = (
    *("", "0", "-1", "-5", ".5", "1.5", "2.5", "-.5", "99", "255", "256", "465", "1000", "32767"),
    *("32768", "40000", "-40000", "1E9", "1E38", "-1E38", "1E39", "1E-9", "X", "YES", "1,2", " 1 "),
    *("1+1", "007"),
)
_COMMON_WORDS = ("Y", "N", "YES", "NO", "ADA")
_AWKWARD_WORDS = ("", " ", "y", "no", "0", "1", "A,B", '"A,B"', '"', "A B", "X" * 70, "Z" * 200)
_KEYS = (*"YNQ 0123456789", "\n", "\x1b", "\0H", "\0P", "\0K", "\0M")
_TYPABLE = re.compile(r"[ -~]{1,24}")


class Question(NamedTuple):
    """What a statement asks for, and the literals that its answer may be held against."""

    fields: tuple[bool, ...]
    """Whether each value is a string. There are none if it wants a single key."""
    numbers: tuple[float, ...]
    strings: tuple[str, ...]
    choices: tuple[int, ...] = ()
    """The whole numbers for which it is a menu."""


class Lore(NamedTuple):
    """What earlier runs have taught, by the statement that asks."""

    answers: Mapping[int, Sequence[str]]
    """Those on the way to something new."""
    turns: Mapping[int, Sequence[tuple[str, ...]]]
    """Runs of answers that led back to the same question, one for each route."""


class Inventor:
    """One run's answers. Each run has a character of its own, drawn when it starts."""

    def __init__(self, listing: Listing, random: Random, lore: Lore) -> None:
        self._listing = listing
        self._random = random
        self._proven = lore.answers
        # A few turns, played over and over, build up state that a mixture of them all would undo.
        self._turns = {
            index: random.sample(turns, min(len(turns), random.randint(2, 4)))
            for index, turns in (lore.turns if random.random() < 0.5 else {}).items()
            if len(turns) > 2
        }
        self._rest_of_turn: deque[str] = deque()
        # Some runs are careful enough to get deep, and others careless enough to break things.
        self._carelessness = random.choice((0.0, 0.02, 0.1, 0.3))
        # Deep lines often need several answers to name the same thing, as few numbers will.
        self._habit = random.choice((0.0, 0.5, 0.9))
        self._favourites = random.choice(((0, 1), (0, 1, 1), (0, 1, 2)))
        # Others need a list of different things, so some runs count upwards.
        self._counts: dict[int, int] | None = {} if random.random() < 0.2 else None

    def answer(self, index: int, variables: Callable[[], dict[str, Any]]) -> str:
        random = self._random
        if not self._rest_of_turn and index in self._turns and random.random() < 0.85:
            self._rest_of_turn.extend(random.choice(self._turns[index]))
        if self._rest_of_turn:
            return self._rest_of_turn.popleft()
        return self._fresh(index, variables)

    def _fresh(self, index: int, variables: Callable[[], dict[str, Any]]) -> str:
        random = self._random
        question = _question(self._listing, index)
        awkward = random.random() < self._carelessness
        if not awkward and question.fields == (False,):
            if self._counts is not None and len(question.choices) < 2:
                return f"{self._counted(self._counts, index)}\n"
            if random.random() < self._habit:
                return f"{random.choice(self._favourites + question.choices)}\n"
        if not awkward and index in self._proven and random.random() < 0.6:
            return random.choice(self._proven[index])
        if not question.fields:
            letters = [text for text in question.strings if len(text) == 1]
            codes = [chr(int(code)) for code in question.numbers if 32 <= code < 127]
            return random.choice(random.choice([letters or _KEYS, codes or _KEYS, _KEYS]))
        if awkward and random.random() < 0.2:
            return f"{random.choice(_AWKWARD_NUMBERS + _AWKWARD_WORDS)}\n"
        fields = [
            (self._string if is_string else self._number)(question, variables, awkward)
            for is_string in question.fields
        ]
        return f"{','.join(fields)}\n"

    def _counted(self, counts: dict[int, int], index: int) -> int:
        """1, 2, 3 and so on, and then 0. The first question may be how long the list is."""
        if not counts:
            counts[index] = 0
            return self._random.randint(5, 20)
        counts[index] = counts.get(index, 0) + 1 if self._random.random() < 0.9 else 0
        return counts[index]

    def _number(self, question: Question, variables: Callable[[], Any], awkward: bool) -> str:
        random = self._random
        if awkward and self._listing.machine == "ts1000" and random.random() < 0.4:
            # The TS1000 takes an expression, so its variables are answers too.
            return str(random.choice([*variables(), "RND", "PI"])).replace("()", "(1)")
        if awkward:
            return random.choice(_AWKWARD_NUMBERS)
        source = random.random()
        if source < 0.35 and question.numbers:
            number = random.choice(question.numbers) + random.choice((0, 0, 0, 1, -1))
        elif source < 0.45:
            number = random.choice(_literals(self._listing).numbers or (1,))
        elif source < 0.55:  # the secret of a guessing game is in some variable
            number = random.choice(_values(variables(), (int, float)) or [1])
        else:
            number = random.randint(0, random.choice((2, 3, 5, 10, 10, 100)))
        return f"{number:.7G}"

    def _string(self, question: Question, variables: Callable[[], Any], awkward: bool) -> str:
        random = self._random
        if awkward:
            return random.choice(_AWKWARD_WORDS)
        anywhere = _literals(self._listing).strings or _COMMON_WORDS
        source = random.random()
        if source < 0.45 and question.strings:
            return random.choice(question.strings)
        if source < 0.55:
            return random.choice(_typable(_values(variables(), (str,))) or _COMMON_WORDS)
        if source < 0.7:
            return " ".join(random.choices(anywhere, k=random.choice((1, 1, 2))))
        if source < 0.8:
            return self._number(question, variables, awkward)
        return random.choice(random.choice((_COMMON_WORDS, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")))


def _values(variables: dict[str, Any], types: tuple[type, ...]) -> list[Any]:
    return [value for value in variables.values() if isinstance(value, types)]


def _typable(strings: Sequence[str]) -> tuple[str, ...]:
    return tuple(text for text in strings if _TYPABLE.fullmatch(text))


def _gathered(statements: Sequence[Statement], fields: tuple[bool, ...] = ()) -> Question:
    """What PRINT says and where GOTO goes are not answers."""
    testing = [each for each in statements if each.words[:1] not in (("PRINT",), ("GOTO",))]
    numbers = sorted({number for each in testing for number in each.numbers})
    strings = sorted({text for each in testing for text in each.strings})
    return Question(fields, tuple(numbers), _typable(strings))


@lru_cache(8)
def _literals(listing: Listing) -> Question:
    return _gathered(statements_of(listing))


@lru_cache(4096)
def _question(listing: Listing, index: int) -> Question:
    statements = statements_of(listing)
    words = statements[index].words if index < len(statements) else ("INPUT", "A$")
    targets = _targets(words)
    names = set(targets or [word for word in words if word.endswith("$")][:1])
    tests = [each for each in statements if "IF" in each.words and names.intersection(each.words)]
    fields = tuple(name.endswith("$") for name in targets)
    nearby = statements[index + 1 : index + 1 + _NEARBY]
    return _gathered([*nearby, *tests], fields)._replace(choices=_choices(nearby, names))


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

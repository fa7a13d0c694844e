"""Making up answers to a listing's questions."""

from collections import deque
from collections.abc import Mapping, Sequence
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple

from retrobasic.listings.reading import Listing
from retrobasic.verify.questions import Question, literals_of, question_at, typable
from retrobasic.verify.source import Variables

_AWKWARD_NUMBERS = (
    *("", "0", "-1", "-5", ".5", "1.5", "2.5", "-.5", "99", "255", "256", "465", "1000", "32767"),
    *("32768", "40000", "-40000", "1E9", "1E38", "-1E38", "1E39", "1E-9", "X", "YES", "1,2", " 1 "),
    *("1+1", "007"),
)
_COMMON_WORDS = ("Y", "N", "YES", "NO", "ADA")
_AWKWARD_WORDS = ("", " ", "y", "no", "0", "1", "A,B", '"A,B"', '"', "A B", "X" * 70, "Z" * 200)
_KEYS = (*"YNQ 0123456789", "\n", "\x1b", "\0H", "\0P", "\0K", "\0M")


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

    def answer(self, index: int, variables: Variables) -> str:
        random = self._random
        if not self._rest_of_turn and index in self._turns and random.random() < 0.85:
            self._rest_of_turn.extend(random.choice(self._turns[index]))
        if self._rest_of_turn:
            return self._rest_of_turn.popleft()
        return self._fresh(index, variables)

    def _fresh(self, index: int, variables: Variables) -> str:
        random = self._random
        question = question_at(self._listing, index)
        awkward = random.random() < self._carelessness
        if not awkward and question.wants_one_number:
            if self._counts is not None and len(question.choices) < 2:
                return f"{self._counted(self._counts, index)}\n"
            if random.random() < self._habit:
                return f"{random.choice(self._favourites + question.choices)}\n"
        if not awkward and index in self._proven and random.random() < 0.6:
            return random.choice(self._proven[index])
        if not question.fields:
            return self._key(question)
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

    def _key(self, question: Question) -> str:
        """A key may be tested as a letter or by its code."""
        numbers, strings = question.literals
        letters = [text for text in strings if len(text) == 1]
        codes = [chr(int(code)) for code in numbers if ord(" ") <= code <= ord("~")]
        return self._random.choice(self._random.choice([letters or _KEYS, codes or _KEYS, _KEYS]))

    def _number(self, question: Question, variables: Variables, awkward: bool) -> str:
        random = self._random
        if awkward and self._listing.machine == "ts1000" and random.random() < 0.4:
            # The TS1000 takes an expression, so its variables are answers too.
            return str(random.choice([*variables(), "RND", "PI"])).replace("()", "(1)")
        if awkward:
            return random.choice(_AWKWARD_NUMBERS)
        chance = random.random()
        if chance < 0.35 and question.literals.numbers:
            number = random.choice(question.literals.numbers) + random.choice((0, 0, 0, 1, -1))
        elif chance < 0.45:
            number = random.choice(literals_of(self._listing).numbers or (1,))
        elif chance < 0.55:  # the secret of a guessing game is in some variable
            number = random.choice(_values(variables(), (int, float)) or [1])
        else:
            number = random.randint(0, random.choice((2, 3, 5, 10, 10, 100)))
        return f"{number:.7G}"

    def _string(self, question: Question, variables: Variables, awkward: bool) -> str:
        random = self._random
        if awkward:
            return random.choice(_AWKWARD_WORDS)
        anywhere = literals_of(self._listing).strings or _COMMON_WORDS
        chance = random.random()
        if chance < 0.45 and question.literals.strings:
            return random.choice(question.literals.strings)
        if chance < 0.55:
            return random.choice(typable(_values(variables(), (str,))) or _COMMON_WORDS)
        if chance < 0.7:
            return " ".join(random.choices(anywhere, k=random.choice((1, 1, 2))))
        if chance < 0.8:
            return self._number(question, variables, awkward)
        return random.choice(random.choice((_COMMON_WORDS, ascii_uppercase)))


def _values(variables: Mapping[str, Any], types: tuple[type, ...]) -> list[Any]:
    return [value for value in variables.values() if isinstance(value, types)]

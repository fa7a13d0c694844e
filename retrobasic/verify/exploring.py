"""Steering made-up key scripts towards what has not been reached."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from retrobasic.engine.ending import Ending
from retrobasic.session import SEEDS
from retrobasic.verify.answers import Inventor
from retrobasic.verify.pairing import Pair
from retrobasic.verify.trials import Script, Trial, attempt

_LONGEST_SCRIPT = 120
_MOST_PROVEN = 40  # answers kept for each question
_OFTEN = 4  # a jump's count is told apart as 1, 2-3, 4-7 and more

Jump = tuple[int, int, int]
"""From one statement to another, and roughly how many times."""


class Plan(NamedTuple):
    """Answers to start with, where None is one to make up, and how many to add."""

    seed: int
    answers: tuple[str | None, ...]
    extra: int
    luck: int


class Exploration(NamedTuple):
    trial: Trial
    jumps: frozenset[Jump]
    askers: tuple[int, ...]
    """The statement that took each answer."""


def explore(pair: Pair, plans: Sequence[Plan], proven: dict[int, list[str]]) -> list[Exploration]:
    return [_explore(pair, plan, proven) for plan in plans]


def _explore(pair: Pair, plan: Plan, proven: dict[int, list[str]]) -> Exploration:
    inventor = Inventor(pair.listing, Random(plan.luck), proven)
    planned = [*plan.answers, *[None] * plan.extra][: max(_LONGEST_SCRIPT, len(plan.answers))]
    askers: list[int] = []

    def typist(index: int, variables: Callable[[], dict[str, Any]]) -> str | None:
        if len(askers) == len(planned):
            return None
        askers.append(index)
        return planned[len(askers) - 1] or inventor.answer(index, variables)

    trial = attempt(pair, Script(plan.seed, ()), typist)
    counts = Counter(pairwise([-1, *trial.visited]))
    jumps = frozenset((*jump, min(count.bit_length(), _OFTEN)) for jump, count in counts.items())
    return Exploration(trial._replace(visited=list(set(trial.visited))), jumps, tuple(askers))


class Explorer:
    """Keeps each script that made a new jump, and breeds from those that made rare ones."""

    def __init__(self, seed: int, start: Sequence[str]) -> None:
        self.proven: dict[int, list[str]] = {}
        self._random = Random(seed)
        self._first = [Plan(seed, tuple(start), 0, 0)] if start else []
        self._kept: list[tuple[Script, frozenset[Jump]]] = []
        self._runs_with: Counter[Jump] = Counter()

    def plans(self, count: int) -> list[Plan]:
        first, self._first = self._first, []
        scripts = [script for script, _ in self._kept] or [Script(0, ())]
        rarity = [1 / min(map(self._runs_with.__getitem__, jumps)) for _, jumps in self._kept]
        parents = self._random.choices(scripts, rarity or None, k=count - len(first))
        return first + [self._varied(parent, self._random.choice(scripts)) for parent in parents]

    def learn(self, exploration: Exploration) -> None:
        trial, jumps, askers = exploration
        new = frozenset(jumps - self._runs_with.keys())
        self._runs_with.update(jumps)
        if not new:
            return
        answers = trial.script.answers
        if trial.ending is not Ending.WANTS_KEY:
            answers = answers[:-1]  # the last one ended the run
        self._kept.append((Script(trial.script.seed, answers), new))
        for asker, answer in zip(askers, answers, strict=False):
            known = self.proven.setdefault(asker, [])
            known.append(answer)
            if len(known) > _MOST_PROVEN:
                del known[self._random.randrange(len(known))]

    def _varied(self, parent: Script, other: Script) -> Plan:
        random = self._random
        answers: list[str | None] = list(parent.answers)
        cut = random.randint(0, len(answers))
        match random.choice(("extend", "extend", "cut", "change", "repeat", "splice", "afresh")):
            case "cut":
                del answers[cut:]
            case "change":
                answers[cut : cut + 1] = [None]
            case "repeat":
                answers[cut:cut] = answers[cut : cut + random.randint(1, 4)] * random.randint(1, 8)
            case "splice":
                answers[cut:] = other.answers[random.randint(0, len(other.answers)) :]
            case "afresh":
                answers = []
        # The same luck is often needed to get as far again.
        seed = parent.seed if answers and random.random() < 0.6 else random.choice(SEEDS)
        extra = random.choice((2, 5, 10, 25))
        return Plan(seed, tuple(answers[:_LONGEST_SCRIPT]), extra, random.getrandbits(32))

"""Making a finding's key script as short as it will go."""

from collections.abc import Iterator

from retrobasic.verify.differences import Difference
from retrobasic.verify.pairing import Pair
from retrobasic.verify.trials import Example, KeyScript, Symptom, attempt

_ATTEMPTS = 400
_SCRIPT_ATTEMPTS = 30  # each one starts a Python process
_HANG_ATTEMPTS = 6  # each one may take the whole time limit
_PLAINEST = ("\n", "0\n", "1\n", "2\n")
_LONGEST_EXCHANGE = 4

Answers = tuple[str, ...]


def shrunk(pair: Pair, symptom: Symptom, example: Example) -> Example:
    """Take the first simpler script that still shows the symptom, until there is none."""
    script, difference = example
    attempts = _SCRIPT_ATTEMPTS if pair.has_script else _ATTEMPTS
    attempts = _HANG_ATTEMPTS if symptom.is_hang else attempts
    tried = {script.answers}
    while True:
        for answers in _simpler(script.answers, difference):
            if answers in tried:
                continue
            if len(tried) > attempts:
                return Example(script, difference)
            tried.add(answers)
            trial = attempt(pair, KeyScript(script.seed, answers))
            if symptom in trial.symptoms:
                script, difference = trial.script, trial.symptoms[symptom]
                break
        else:
            return Example(script, difference)


def _simpler(answers: Answers, difference: Difference | None) -> Iterator[Answers]:
    if difference:
        yield answers[: difference.answers]
    size = len(answers)
    while size > _LONGEST_EXCHANGE:
        size //= 2
        for start in reversed(range(0, len(answers), size)):
            yield answers[:start] + answers[start + size :]
    # An answer often can go only together with the answers that it led to.
    for size in range(_LONGEST_EXCHANGE, 0, -1):
        for start in reversed(range(len(answers) - size + 1)):
            yield answers[:start] + answers[start + size :]
    for place, answer in enumerate(answers):
        for plain in _PLAINEST:
            # It may stand in for a whole exchange, or for this answer alone.
            for size in range(min(_LONGEST_EXCHANGE + 1, len(answers) - place), 1, -1):
                yield (*answers[:place], plain, *answers[place + size :])
            if (len(plain), plain) < (len(answer), answer):
                yield (*answers[:place], plain, *answers[place + 1 :])

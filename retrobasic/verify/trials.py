"""One run of the fuzzer, and the symptoms by which its findings are told apart."""

from collections.abc import Sequence
from typing import NamedTuple

from retrobasic.engine.ending import Ending
from retrobasic.ports import load_port
from retrobasic.verify.by_screens import keys_in_agreement
from retrobasic.verify.comparing import Comparison, compare, first_keys, obstacle_in
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.draws import WrongRange
from retrobasic.verify.pairing import Pair
from retrobasic.verify.recording import Detail, Typist, trace_listing, trace_port
from retrobasic.verify.scripts import OUT_OF_TIME
from retrobasic.verify.source import Variables
from retrobasic.verify.trace import Trace


class Symptom(NamedTuple):
    """Runs with the same symptom show the same finding."""

    kind: Kind | None
    """None for an error in the listing."""
    line: int | None
    message: str = ""

    @property
    def is_hang(self) -> bool:
        return self.message == OUT_OF_TIME


class KeyScript(NamedTuple):
    seed: int
    answers: tuple[str, ...]

    @property
    def keys(self) -> str:
        return "".join(self.answers)


class Example(NamedTuple):
    script: KeyScript
    difference: Difference | None


class Trial(NamedTuple):
    script: KeyScript
    visited: Sequence[int]
    ending: Ending
    symptoms: dict[Symptom, Difference | None]
    error: str
    shared_error: str = ""
    obstacle: str = ""
    wrong_ranges: tuple[WrongRange, ...] = ()


def attempt(pair: Pair, script: KeyScript, typist: Typist | None = None) -> Trial:
    """Run the script, and then whatever the typist adds to it."""
    typed = list(script.answers)
    out_of_keys = False

    def noted(visited: Sequence[int], variables: Variables) -> str | None:
        nonlocal out_of_keys
        if answer := typist and typist(visited, variables):
            typed.append(answer)
        out_of_keys = not answer
        return answer

    settings = pair.settings(script.seed)
    ours = trace_listing(pair.listing, script.keys, settings, _least_detail(pair), noted)
    script = KeyScript(script.seed, tuple(typed))
    trial = Trial(
        script, ours.visited, ours.outcome.ending, {}, ours.error, obstacle=obstacle_in(ours)
    )
    if out_of_keys and trial.ending is Ending.LIMIT and pair.port is None:
        return trial._replace(ending=Ending.WANTS_KEY, obstacle="")  # a game, playing on by itself
    if trial.obstacle:
        return trial
    error = ours.error
    if pair.port is None:
        return trial._replace(
            symptoms={Symptom(None, ours.last_line, error): None} if error else {}
        )
    comparison = _compared(pair, script, ours)
    same_ending = all(difference.kind is not Kind.ENDING for difference in comparison.differences)
    return trial._replace(
        symptoms=_symptoms(pair, comparison),
        shared_error=error if same_ending and not comparison.findings else "",
        obstacle=comparison.obstacle,
        wrong_ranges=comparison.wrong_ranges,
    )


def _least_detail(pair: Pair) -> Detail:
    if pair.port is None:
        return Detail(0)
    return Detail.FRAMES if pair.by_screens else Detail.TEXT


def _compared(pair: Pair, script: KeyScript, ours: Trace) -> Comparison:
    """Screens are first compared as bare bytes. Only a mismatch is run again to explain it."""
    if not pair.by_screens:
        return compare(pair, script.seed, script.keys, ours=ours)
    port, settings = load_port(str(pair.port)), pair.settings(script.seed)
    theirs = trace_port(port, script.keys, settings, Detail.FRAMES, ours)
    agreed = keys_in_agreement(ours, theirs)
    if agreed is None and ours.outcome == theirs.outcome:
        return Comparison(match=pair.match)
    keys = script.keys if agreed is None or pair.rules else first_keys(script.keys, agreed)
    return compare(pair, script.seed, keys)


def _symptom(difference: Difference) -> Symptom:
    """A script's crash or hang is the same one wherever the original had got to."""
    if difference.kind is Kind.ENDING and difference.port.startswith("stops"):
        hang = OUT_OF_TIME if OUT_OF_TIME in difference.port else ""
        return Symptom(Kind.ENDING, difference.port_line or difference.line, hang)
    return Symptom(difference.kind, difference.line)


def _symptoms(pair: Pair, comparison: Comparison) -> dict[Symptom, Difference | None]:
    """Once the sides have behaved differently, whatever follows may be a mere consequence."""
    findings = comparison.findings
    grave = [place for place, each in enumerate(findings) if each.kind.is_behaviour]
    if grave:
        del findings[grave[0] + 1 :]
    if pair.by_screens:  # one fault may shift every row
        findings = findings[-1:] if grave else findings[:1]
    return {_symptom(difference): difference for difference in reversed(findings)}

"""Comparing how two runs ended."""

from retrobasic.engine.ending import Ending
from retrobasic.phrasing import counted
from retrobasic.verify import words
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.pairing import Pair
from retrobasic.verify.trace import Trace


def drop_last_words(ours: Trace, script: Trace) -> bool:
    """A script need not print the machine's last message. Says whether it did."""
    ours.transcript.drop_last_words(ours.outcome.message)
    return script.transcript.drop_last_words(ours.outcome.message)


def port_ends_alike(ours: Trace, port: Trace) -> bool:
    return ours.outcome == port.outcome and len(ours.frames) == len(port.frames)


def script_ends_alike(ours: Trace, script: Trace, *, same_last_words: bool) -> bool:
    if script.outcome.ending is Ending.FINISHED:
        return same_last_words or ours.outcome.ending is Ending.FINISHED
    return ours.outcome.ending is script.outcome.ending is Ending.WANTS_KEY


def one_plays_on(pair: Pair, ours: Trace, theirs: Trace) -> bool:
    """Whether both end, but one takes further answers and has more to say about them."""
    finished = ours.outcome.ending is Ending.FINISHED
    if pair.by_screens or not finished or len(ours.answers) == len(theirs.answers):
        return False
    shared = min(len(ours.answers), len(theirs.answers))
    mine, yours = _said_after(ours, shared), _said_after(theirs, shared)
    return not words.agree(mine, yours, words=pair.match != "numbers")


def ending_difference(ours: Trace, theirs: Trace) -> Difference:
    texts = _described(ours), _described(theirs)
    answers = min(len(ours.answers), len(theirs.answers))
    line = ours.answers[answers].line if answers < len(ours.answers) else ours.last_line
    return Difference(Kind.ENDING, line, *texts, port_line=theirs.last_line, answers=answers)


def _said_after(trace: Trace, answers: int) -> str:
    start = trace.answer_offsets()[answers - 1] if answers else 0
    return trace.transcript.text[start:]


def _described(trace: Trace) -> str:
    ending, message = trace.outcome
    after = f"after {counted(len(trace.answers), 'answer')}"
    if ending is Ending.WANTS_KEY:
        return f"waits for a key {after}"
    if ending is Ending.FINISHED:
        return f"ends {after}" + (f" ({message})" if message else "")
    return f"stops {after}: {message or trace.obstacle}"

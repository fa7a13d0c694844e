"""`diff`: running an original and its port alike, and listing their differences."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path

from retrobasic.devices.keys import ENTER, spell_key, split_keys
from retrobasic.engine.ending import Ending
from retrobasic.errors import RetrobasicError
from retrobasic.listings.explaining import explanation
from retrobasic.listings.reading import Listing
from retrobasic.ports import load_port
from retrobasic.verify import words
from retrobasic.verify.accepting import with_rules
from retrobasic.verify.by_rows import row_differences
from retrobasic.verify.by_screens import keys_in_agreement, screen_differences
from retrobasic.verify.by_words import WordComparison, with_crossings
from retrobasic.verify.differences import Difference, Kind
from retrobasic.verify.draws import Parting, WrongRange, first_parting, wrong_ranges
from retrobasic.verify.pairing import File, Pair, paired
from retrobasic.verify.printed import Printed, Span
from retrobasic.verify.recording import Detail, trace_listing, trace_port
from retrobasic.verify.scripts import Unsupported, trace_script
from retrobasic.verify.source import statements_of
from retrobasic.verify.trace import Trace
from retrobasic.verify.verdict import Verdict

MAX_STEPS = 2_000_000
RUN_SECONDS = 10.0

_PADDED = re.compile(r"(?:^|[\r\n])[ \t]+\S|\S[ \t]+[\r\n]")
_RUNAWAY_SHOWN = 1000  # characters beyond the length of the original
_EVERYTHING = Detail.FRAMES | Detail.TEXT | Detail.PICTURES


@dataclass(frozen=True)
class Comparison:
    """What `diff` found."""

    match: str
    differences: tuple[Difference, ...] = ()
    """In the order of the run, with the accepted ones among them."""
    parting: Parting | None = None
    wrong_ranges: tuple[WrongRange, ...] = ()
    obstacle: str = ""
    """Why it could not judge."""
    notes: tuple[str, ...] = ()
    original_transcript: str = ""
    port_transcript: str = ""

    @property
    def findings(self) -> list[Difference]:
        """The differences that are not accepted."""
        return [difference for difference in self.differences if difference.accepted is None]

    @property
    def verdict(self) -> Verdict:
        if self.obstacle:
            return Verdict.UNJUDGED
        return Verdict.FINDING if self.findings else Verdict.PASSED


def diff(
    original: File | Listing,
    port: File | None = None,
    *,
    keys: str = "",
    port_keys: str | None = None,
    seed: int = 0,
    match: str | None = None,
    accept: File | None = None,
    machine: str | None = None,
    repair: bool = False,
    clock: str | datetime | None = None,
    max_steps: int = MAX_STEPS,
    timeout: float = RUN_SECONDS,
) -> Comparison:
    """Run both sides on one seed and the text of one key file. See `retrobasic diff`."""
    pair = paired(
        original,
        port,
        match=match,
        accept=accept,
        machine=machine,
        repair=repair,
        clock=clock,
        max_steps=max_steps,
        timeout=timeout,
    )
    if pair.port is None:
        raise RetrobasicError("name the port to compare with: only a bundled name brings its own")
    ours = _trace_original(pair, seed, keys)
    comparison = compare(pair, seed, keys, port_keys, ours)
    causes = causes_of(pair.listing, [ours.error])
    idle = [rule for rule in pair.rules if not any(map(rule.covers, comparison.differences))]
    unused = [f"entry {rule.number} of the accept file matched nothing" for rule in idle]
    return replace(comparison, notes=(*pair.listing.notes, *causes, *comparison.notes, *unused))


def compare(
    pair: Pair, seed: int, keys: str, port_keys: str | None = None, ours: Trace | None = None
) -> Comparison:
    """`ours` saves running the original again, if it has been traced with its text."""
    ours = ours or _trace_original(pair, seed, keys)
    if obstacle := obstacle_in(ours):
        return Comparison(pair.match, obstacle=obstacle)
    try:
        theirs = _trace_port(pair, seed, keys if port_keys is None else port_keys, ours)
    except Unsupported as unsupported:
        return Comparison(pair.match, obstacle=str(unsupported))
    if port_keys is None and (excused := _up_to_deliberate(pair, seed, keys, ours, theirs)):
        return excused
    if theirs.outcome.ending is Ending.LIMIT:
        theirs.transcript.cut(ours.transcript.size + _RUNAWAY_SHOWN)
    transcripts = ours.transcript.text, theirs.transcript.text
    differences = _differences(pair, ours, theirs, in_step=port_keys is None)
    parting = first_parting(ours, theirs)
    # A sound port often counts from 0 where BASIC counts from 1, so a shift alone is no clue.
    results_differ = any(each.kind in (Kind.NUMBER, Kind.BRANCH) for each in differences)
    return Comparison(
        pair.match,
        tuple(with_rules(difference, pair.rules) for difference in differences),
        parting,
        wrong_ranges(ours, theirs, parting, shifted_too=results_differ),
        "",
        tuple(_notes(pair, keys, ours)),
        *transcripts,
    )


def obstacle_in(original: Trace) -> str:
    """A limit, or something that is not emulated, leaves nothing to hold a port to."""
    return original.obstacle and f"the original could not go on: {original.obstacle}"


def causes_of(listing: Listing, errors: Iterable[str]) -> tuple[str, ...]:
    """For each of the machine's messages, the line's text and any likely cause."""
    return tuple(text for error in errors if error and (text := explanation(listing, error)))


def first_keys(keys: str, count: int) -> str:
    return "".join(map(spell_key, split_keys(keys)[:count]))


def _detail(pair: Pair) -> Detail:
    return _EVERYTHING if pair.by_screens else Detail.TEXT


def _trace_original(pair: Pair, seed: int, keys: str) -> Trace:
    return trace_listing(pair.listing, keys, pair.settings(seed), _detail(pair))


def _trace_port(pair: Pair, seed: int, keys: str, original: Trace) -> Trace:
    if isinstance(pair.port, Path):
        return trace_script(pair.port, keys, pair.listing.machine, original, pair.timeout)
    assert pair.port
    return trace_port(load_port(pair.port), keys, pair.settings(seed), _detail(pair), original)


def _up_to_deliberate(
    pair: Pair, seed: int, keys: str, ours: Trace, theirs: Trace
) -> Comparison | None:
    """If the sides part as the port means them to, all that came before must still agree."""
    if not isinstance(pair.port, str) or not ours.answers or ours.outcome == theirs.outcome:
        return None
    for why, pattern in load_port(pair.port).deliberate:
        if re.fullmatch(pattern, ours.outcome.message):
            enters = [at for at, key in enumerate(split_keys(keys)) if key == ENTER]
            before = compare(pair, seed, first_keys(keys, enters[len(ours.answers) - 1]))
            intended = replace(_ending(ours, theirs), accepted=why)
            return replace(before, differences=(*before.differences, intended), notes=())
    return None


def _differences(pair: Pair, ours: Trace, theirs: Trace, in_step: bool) -> list[Difference]:
    same_ending = _same_ending(pair, ours, theirs) and not (
        in_step and _one_plays_on(pair, ours, theirs)
    )
    found: list[Difference] = []
    if not pair.by_screens:
        if in_step and not same_ending:  # the ending accounts for any further answers
            _cut_after(ours, len(theirs.answers))
            _cut_after(theirs, len(ours.answers))
        cuts = (_cuts(ours), _cuts(theirs)) if in_step else ([], [])
        found += with_crossings(list(_in_text(pair, ours.transcript, theirs.transcript, *cuts)))
    elif keys_in_agreement(ours, theirs) is not None:
        found += screen_differences(ours, theirs)
    if not same_ending:
        # What one side alone printed at the last comes after the ending, as its consequence.
        shared = len(found)
        while shared and not (found[shared - 1].original and found[shared - 1].port):
            shared -= 1
        found.insert(shared, _ending(ours, theirs))
    if isinstance(pair.port, str):
        for difference in _in_text(pair, ours.printout, theirs.printout, [], []):
            found.append(replace(difference, place="printout", answers=len(ours.answers)))
        if pair.by_screens and ours.paper != theirs.paper:
            found += _unseen_on_paper(ours, theirs)
    return found


def _cut_after(trace: Trace, answers: int) -> None:
    if answers < len(trace.answers):
        trace.transcript.cut(trace.answers[answers].printed)


def _unseen_on_paper(ours: Trace, theirs: Trace) -> Iterator[Difference]:
    """An exact match is of bytes, so trailing spaces and line ends count."""
    offset = 0
    for mine, yours in zip(ours.paper.split(b"\n"), theirs.paper.split(b"\n"), strict=False):
        if mine != yours and mine.rstrip() == yours.rstrip():
            texts = repr(bytes(mine))[1:], repr(bytes(yours))[1:]
            yield Difference(Kind.LAYOUT, ours.printout.line_at(offset), *texts, place="printout")
        offset += len(mine.replace(b"\r", b"")) + 1


def _cuts(trace: Trace) -> list[int]:
    return [min(answer.printed, trace.transcript.size) for answer in trace.answers]


def _in_text(
    pair: Pair, ours: Printed, theirs: Printed, cuts: list[int], port_cuts: list[int]
) -> Iterator[Difference]:
    """Both sides take the same answers, so the text between two answers is compared by itself."""
    between: Callable[[Span, Span], Iterator[Difference]]
    if pair.match == "exact":
        between = partial(_rows_between, ours, theirs)
        # Cutting at the end of the answer's row keeps the rows whole.
        cuts = [min(ours.row_at(cut).end + 1, ours.size) for cut in cuts]
        port_cuts = [min(theirs.row_at(cut).end + 1, theirs.size) for cut in port_cuts]
    else:
        phrases, numbers_only = _phrases(pair.listing), pair.match == "numbers"
        comparison = WordComparison(ours, theirs, phrases, numbers_only=numbers_only)
        if comparison.agree(Span(0, ours.size), Span(0, theirs.size)):
            return
        between = comparison.differences
    shared = min(len(cuts), len(port_cuts))
    left = pairwise([0, *cuts[:shared], ours.size])
    right = pairwise([0, *port_cuts[:shared], theirs.size])
    for answers, (mine, yours) in enumerate(zip(left, right, strict=True)):
        for difference in between(Span(*mine), Span(*yours)):
            yield replace(difference, answers=answers)


def _rows_between(ours: Printed, theirs: Printed, mine: Span, yours: Span) -> Iterator[Difference]:
    return row_differences(ours, mine, theirs, yours)


@lru_cache(8)
def _phrases(listing: Listing) -> frozenset[str]:
    strings = (text for statement in statements_of(listing) for text in statement.strings)
    return frozenset(map(words.letters, strings))


def _same_ending(pair: Pair, ours: Trace, theirs: Trace) -> bool:
    """This also takes the machine's last words out of what a script is expected to print."""
    if isinstance(pair.port, str):
        same_keys = len(ours.frames) == len(theirs.frames)
        return ours.outcome == theirs.outcome and same_keys
    ours.transcript.drop_last_words(ours.outcome.message)
    imitated = theirs.transcript.drop_last_words(ours.outcome.message)
    if theirs.outcome.ending is Ending.FINISHED:
        return imitated or ours.outcome.ending is Ending.FINISHED
    return ours.outcome.ending is theirs.outcome.ending is Ending.WANTS_KEY


def _one_plays_on(pair: Pair, ours: Trace, theirs: Trace) -> bool:
    """Whether both end, but one takes further answers and has more to say about them."""
    finished = ours.outcome.ending is Ending.FINISHED
    if pair.by_screens or not finished or len(ours.answers) == len(theirs.answers):
        return False
    shared = min(len(ours.answers), len(theirs.answers))
    mine, yours = (each.transcript.text[[0, *_cuts(each)][shared] :] for each in (ours, theirs))
    return not words.agree(mine, yours, words=pair.match != "numbers")


def _ending(ours: Trace, theirs: Trace) -> Difference:
    texts = _last_words(ours), _last_words(theirs)
    answers = min(len(ours.answers), len(theirs.answers))
    line = ours.answers[answers].line if answers < len(ours.answers) else ours.last_line
    return Difference(Kind.ENDING, line, *texts, port_line=theirs.last_line, answers=answers)


def _last_words(trace: Trace) -> str:
    ending, message = trace.outcome
    count = len(trace.answers)
    after = f"after {count} answer{'s' * (count != 1)}"
    if ending is Ending.WANTS_KEY:
        return f"waits for a key {after}"
    if ending is Ending.FINISHED:
        return f"ends {after}" + (f" ({message})" if message else "")
    return f"stops {after}: {message or trace.obstacle}"


def _notes(pair: Pair, keys: str, ours: Trace) -> Iterator[str]:
    if ours.outcome.ending is Ending.WANTS_KEY:
        yield f"the keys ran out at line {ours.last_line}, so the comparison ends there"
        if keys and split_keys(keys)[-1] != ENTER:
            yield "the key file does not end with a line end, so its last answer was not entered"
    if isinstance(pair.port, Path) and _PADDED.search(keys):
        yield "an answer in the key file has spaces round it, which BASIC drops and a script gets"
    if ours.paper and isinstance(pair.port, Path):
        yield "the original used the printer; a script has none, so the printout was not compared"

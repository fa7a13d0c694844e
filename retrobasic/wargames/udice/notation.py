"""Pools as players type them: "3 example + 2d6", "2 Ability, 1 Proficiency"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NoReturn

from retrobasic.errors import RetrobasicError
from retrobasic.wargames.udice.model import NUMERIC, Die, Face, FaceValue, numeric_die
from retrobasic.wargames.udice.names import NAME, die_key
from retrobasic.wargames.udice.pools import MOST_DICE, Pool
from retrobasic.wargames.udice.set_files import DiceSet, bundled_sets
from retrobasic.wargames.words import (
    NUMBER_WORDS,
    check_whole,
    folded,
    listed,
    quoted,
    singulars,
    suggestion,
)

_NUMBER = rf"\d+|(?:{'|'.join(NUMBER_WORDS)})(?=[ ][^\W\d])"
_TERM = re.compile(
    rf"""[ ]?(?P<sign>[-+,;&]?)[ ]?
    (?P<count>{_NUMBER})?[ ]?(?:(?:\*|x(?=[ ][^\W\d]|d\d))[ ]?)?
    (?:(?P<set>\w[\w-]*)\.)?(?P<name>d%|{NAME})?[ ]?""",
    re.VERBOSE,
)
# "d6-d4", "d6 d4" and "boost and setback" are each two dice, not one long name.
_NEXT_DIE = re.compile(r"[ -](?=d\d)| (?:and|plus)\b")
_SPELLED_SIGN = re.compile(r"(?:(?P<minus> minus |\+ ?- ?)| plus )(?=\d|d[\d%])")
_DICE_TRICK = re.compile(r"d\d+ ?(?:k[hl]?|d[hl]|r|keep|drop|reroll|explod)(?:\d|\b|ing)")
_NUMERIC_NAME = re.compile(r"d(\d+|%)(?:s| dice| die)?")
_NICKNAMES = {"df": "fudge", "fate": "fudge"}


class _Term(NamedTuple):
    negative: bool
    number: int
    set_name: str | None
    name: str | None
    """None for a bare number."""


def parse_pool(text: str, sets: Sequence[DiceSet] = ()) -> Pool:
    """The dice of `sets` are looked for first, and then the bundled and numeric ones."""
    known = [*sets, *bundled_sets().values()]
    terms = list(_terms(" ".join(folded(text, "a pool").split()), known))
    if not any(term.name for term in terms):
        raise RetrobasicError("a pool needs a die, as in '3 example + 2d6'")
    total = sum(term.number if term.name else 1 for term in terms)
    check_whole(total, "the number of dice in a pool", 1, MOST_DICE)

    found = [_candidates(term, sets) or _candidates(term, known) for term in terms]
    in_use = [candidates[0][0] for candidates in found if len(candidates) == 1]
    dice = []
    for term, candidates in zip(terms, found, strict=True):
        if term.name is None:
            amount = -term.number if term.negative else term.number
            dice.append(numeric_die([amount], f"{amount:+}"))
        else:
            die = _chosen(candidates, in_use) if candidates else _numeric(term, term.name, known)
            dice += [_negated(die) if term.negative else die] * term.number
    return Pool(dice)


def _terms(text: str, known: Sequence[DiceSet]) -> Iterator[_Term]:
    text = _SPELLED_SIGN.sub(lambda sign: "-" if sign["minus"] else "+", text.rstrip(",."))
    place = 0
    while place < len(text):
        match = _TERM.match(text, place)
        # A bare number needs its sign, or "example 3" would be taken for "example + 3".
        if not match or not (match["name"] or (match["count"] and not match["set"])):
            raise _unreadable(text[place:])
        place, name, count = match.end(), match["name"], match["count"] or "1"
        alone = match["sign"] in ("+", "-") or (match.start() == 0 and text[place:][:1] in "+-")
        if not name and not alone:
            raise _unreadable(text[match.start() :])
        more = _NEXT_DIE.search(name or "")
        if more and not any(_die_in(each, name) for each in known):
            name = name[: more.start()]
            place = match.start("name") + (more.start() if more[0] == "-" else more.end())
        number = NUMBER_WORDS[count] if count.isalpha() else int(count)
        yield _Term(match["sign"] == "-", number, match["set"], name)


def _unreadable(rest: str) -> RetrobasicError:
    return RetrobasicError(
        f"cannot read the pool at {quoted(rest.strip())}: write it like '3 example + 2d6 - 1'"
    )


def _die_in(dice_set: DiceSet, name: str) -> Die | None:
    dice = {die_key(each): die for each, die in dice_set.dice.items()}
    bare = die_key(re.sub(r" (die|dice)$", "", name))
    keys = [die_key(name), *singulars(bare), _NICKNAMES.get(bare)]
    return next((dice[key] for key in keys if key in dice), None)


def _candidates(term: _Term, sets: Sequence[DiceSet]) -> list[tuple[DiceSet, Die]]:
    return [
        (each, die)
        for each in sets
        if not term.set_name or die_key(term.set_name) == die_key(each.name)
        if term.name and (die := _die_in(each, term.name))
    ]


def _chosen(candidates: list[tuple[DiceSet, Die]], in_use: list[DiceSet]) -> Die:
    """Of dice with one name, that from the set which the rest of the pool comes from."""
    likely = [(each, die) for each, die in candidates if each in in_use] or candidates
    if len({die for _, die in likely}) > 1:
        names = listed(f"{each.name}.{die.name}" for each, die in likely)
        raise RetrobasicError(f"more than one set has a {likely[0][1].name} die: write {names}")
    return likely[0][1]


def _numeric(term: _Term, name: str, known: Sequence[DiceSet]) -> Die:
    match = _NUMERIC_NAME.fullmatch(name)
    if term.set_name or not match:
        _refuse_unknown(term, name, known)
    return numeric_die(100 if match[1] == "%" else int(match[1]))


def _refuse_unknown(term: _Term, name: str, known: Sequence[DiceSet]) -> NoReturn:
    sets = [each for each in known if die_key(term.set_name or each.name) == die_key(each.name)]
    if not sets:
        hint = suggestion(term.set_name or "", [each.name for each in known])
        raise RetrobasicError(f"there is no dice set {quoted(term.set_name)}: {hint}")
    if _DICE_TRICK.match(name):
        raise RetrobasicError(
            f"cannot roll {quoted(name)}: a pool cannot keep, drop or reroll dice"
        )
    if sum(any(_die_in(each, word) for each in sets) for word in name.split()) > 1:
        raise RetrobasicError(f"there is no die {quoted(name)}: put + or a comma between dice")
    names = {die.casefold(): die for each in sets for die in each.dice}
    raise RetrobasicError(f"there is no die {quoted(name)}: {suggestion(name, names)}")


def _negated(die: Die) -> Die:
    if any(value.relationship != NUMERIC for face in die.faces for value in face.values):
        raise RetrobasicError(f"only numeric dice can be taken away, and {die.name} is not one")
    faces = [Face([FaceValue(NUMERIC, -face.totals[NUMERIC])]) for face in die.faces]
    return Die(f"-{die.name}", faces)

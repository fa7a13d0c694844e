"""Whether a row is more of the line before it."""

import re

from retrobasic.listings.rows import LONGEST_LOOK, Line, Row, Survey
from retrobasic.listings.run_together import RUN_ON
from retrobasic.listings.shapes import code_in, is_sound, is_unfinished, reads_as_prose, tail_of

_CARRIES_ON = re.compile(r"\s*(?::|(?:ELSE|THEN|AND|OR)\b)", re.IGNORECASE)
_CLOSING_QUOTE = re.compile(r'(?! *L?PRINT"[^"])[^"]*[^\s=;,(+]" *(?:$|[:;,)+])', re.IGNORECASE)
_LAST_WORD = re.compile(r' *(?!L?PRINT)[A-Z]+"', re.IGNORECASE)  # of a string, as in 15 END"
_CAPITALISED = re.compile(r"\s*[A-Z][a-z]")
_FENCE = re.compile(r"\s*(?:```|~~~)[\w-]*\s*")


def continues(survey: Survey, line: Line, row: Row) -> bool:
    previous = line.rows[-1]
    if not row.text.strip():  # a hard wrap can leave a row of nothing but a string's spaces
        return (
            bool(row.text)
            and previous.position + 1 == row.position
            and _in_string(survey, line, row)
        )
    if _FENCE.fullmatch(row.text) or row.text.startswith("#!"):
        return False
    gap = row.position - previous.position
    if gap == 1 and previous.text.endswith("\\") and row.text[0].isspace():
        return not (survey.evident[row.position] and survey.is_in_order(line, row))
    # Prose may stand as close after a double-spaced listing as its own rows do.
    adjacent = gap == 1 or (
        gap <= survey.spacing and (survey.is_within_code(row) or not reads_as_prose(row.text))
    )
    if adjacent and survey.is_paragraph:
        is_long = len(f"{previous.text} {row.text}") >= survey.full
        return is_long and not _is_other_voice(line, row)
    is_full = len(f"{previous.text} {row.text.split()[0]}") >= survey.full
    if survey.evident[row.position]:
        return is_full and _only_seems_a_line(survey, line, row)
    if not line.text.strip():
        return survey.evident[previous.position]
    if _is_needed(survey, line, row, adjacent=adjacent, is_full=is_full):
        return True
    return (
        adjacent
        and is_full
        and not _stands_alone(survey, line, row)
        and _fits_on(survey, line, row)
    )


def _is_needed(survey: Survey, line: Line, row: Row, *, adjacent: bool, is_full: bool) -> bool:
    """Whether the line or the row makes no sense without the other."""
    text = line.text
    if adjacent and row.number is None and not is_sound(text) and is_sound(f"{text} {row.text}"):
        return not _is_other_voice(line, row)
    if _in_string(survey, line, row) or (is_unfinished(text) and not _is_slip(survey, line, row)):
        return is_full or adjacent
    carries_on = tail_of(text) == "code" and _CARRIES_ON.match(row.text)
    return bool(carries_on) and not reads_as_prose(row.text)


def _stands_alone(survey: Survey, line: Line, row: Row) -> bool:
    """A comment, or a line of its own, however odd, that happens to follow a long one."""
    if row.number is None:
        if not row.is_comment:
            return False
        if tail_of(line.text) != "code":
            return survey.all_numbered
        # A cut may fall just before the # that marks double precision.
        return len(line.rows[-1].text) < survey.widest or not is_sound(line.text + row.text)
    if not survey.is_in_order(line, row) or row.rest[:1] != " ":
        return False
    return is_sound(row.rest) or (survey.all_numbered and is_sound(line.text))


def _is_other_voice(line: Line, row: Row) -> bool:
    """Prose in lower case, after a line that has none."""
    return (
        line.text == line.text.upper() and row.text != row.text.upper() and reads_as_prose(row.text)
    )


def _is_slip(survey: Survey, line: Line, row: Row) -> bool:
    """Whether a faulty line is followed by another, or by prose, rather than by its own end."""
    joined = f"{line.text} {row.text}"
    doubtful = survey.is_in_order(line, row) or not survey.is_code_like(row)
    return (
        doubtful
        and not is_sound(joined)
        and not is_sound(line.text + row.text)
        and not is_unfinished(joined)
        and tail_of(joined) != "string"
    )


def _only_seems_a_line(survey: Survey, line: Line, row: Row) -> bool:
    text = line.text
    tail, in_order = tail_of(text), survey.is_in_order(line, row)
    if tail == "string":
        are_whole = is_sound(text) and is_sound(row.rest) and not _LAST_WORD.match(row.rest)
        if survey.all_numbered and in_order and are_whole:
            return False
        ends_string = bool(_CLOSING_QUOTE.match(row.rest)) and row.rest.count('"') % 2 == 1
        return ends_string or not (in_order or is_sound(row.rest))
    if tail != "code":
        return not (in_order or is_sound(row.rest)) and _fits_on(survey, line, row)
    if is_unfinished(text):
        return is_sound(f"{text} {row.text}") and not (is_sound(text) and is_sound(row.rest))
    return not (in_order or is_sound(row.rest)) and is_sound(f"{text} {row.text}")


def _in_string(survey: Survey, line: Line, row: Row) -> bool:
    """On the PC a string may be left open, so it goes on only if some row closes it."""
    if tail_of(line.text) != "string":
        return False
    for later in survey.rows[row.position : row.position + LONGEST_LOOK]:
        is_break = not later.text and survey.spacing == 1
        if is_break or (survey.evident[later.position] and survey.is_in_order(line, later)):
            break
        if '"' in later.text:
            return not survey.is_in_order(line, later) or later.text.count('"') % 2 == 1
    return False


def _fits_on(survey: Survey, line: Line, row: Row) -> bool:
    """Whether a row reads as more of a line that could already have ended."""
    text, tail = line.text, tail_of(line.text)
    if tail != "code":  # anything fits on a remark, so only its place and its case can tell
        is_next_line = survey.is_in_order(line, row) and row.rest[:1] == " " and tail == "string"
        if is_next_line or _is_other_voice(line, row):
            return False
        if _CAPITALISED.match(row.text) and tail == "data" and text.isupper():
            return False
        is_sentence = _CAPITALISED.match(row.text) or row.text.endswith(".")
        return survey.is_within_code(row) or not is_sentence
    if text.rstrip().endswith(":") or not is_sound(text):
        return not _is_slip(survey, line, row) or is_sound(text + row.text)
    spaced, unspaced = f"{text} {row.text}", text + row.text
    if is_sound(spaced) and not reads_as_prose(row.text) and survey.is_within_code(row):
        return True
    goes_on = any(
        is_sound(join) or is_unfinished(join) or tail_of(join) == "string"
        for join in (spaced, unspaced)
    )
    is_wrapped_again = len(row.text) >= survey.full or RUN_ON.search(row.text) is not None
    ends_outside_code = code_in(unspaced).endswith("~")
    return (goes_on or is_wrapped_again) and (survey.is_code_like(row) or ends_outside_code)

"""Whether a row is more of the line before it.

In the examples, ⏎ is the break that is being judged.
"""

import re

from retrobasic.listings.rows import MOST_ROWS_JUDGED, Line, Row, Survey, has_lower_case
from retrobasic.listings.shapes import (
    RUN_ON,
    code_in,
    is_sound,
    is_unfinished,
    reads_as_prose,
    tail_of,
)

_FENCE = re.compile(r"\s*(?:```|~~~)[\w-]*\s*")
_CONNECTIVE = re.compile(r"\s*(?::|(?:ELSE|THEN|AND|OR)\b)", re.IGNORECASE)
_CAPITALISED = re.compile(r"\s*[A-Z][a-z]")
_WORD_THEN_QUOTE = re.compile(r' *(?!L?PRINT)[A-Z]+"', re.IGNORECASE)  # END", but not PRINT"
_CLOSING_QUOTE = re.compile(
    r"""
    (?!\ *L?PRINT"[^"])  # PRINT"A opens a string,
    [^"]*[^\s=;,(+]"     # and so does a quote where an operand is due
    \ *(?:$|[:;,)+])     # what may follow a string
    """,
    re.IGNORECASE | re.VERBOSE,
)


def continues(survey: Survey, line: Line, row: Row) -> bool:
    return _RowBreak(survey, line, row).is_a_wrap()


class _RowBreak:
    """The break between a line, as far as it has been read, and the next row."""

    def __init__(self, survey: Survey, line: Line, row: Row) -> None:
        self._survey = survey
        self._line_number = line.number
        self._rows_so_far = len(line.rows)
        self._previous = line.rows[-1]
        self._row = row
        self._distance = row.position - self._previous.position
        self._is_in_order = self._follows_in_order(row)
        self._text = line.rough_text
        self._tail = tail_of(self._text)
        # The line and the row as one, if the break took a space and if it did not.
        self._spaced = f"{self._text} {row.text}"
        self._unspaced = self._text + row.text

    def is_a_wrap(self) -> bool:
        """The first rule that applies decides."""
        survey, row = self._survey, self._row
        if row.is_blank:
            return self._is_spaces_of_a_string()
        if _FENCE.fullmatch(row.text) or row.text.startswith("#!"):
            return False
        if self._is_marked_by_backslash():
            return not (survey.is_evident(row) and self._is_in_order)
        if survey.is_paragraph and self._is_adjacent():
            return self._is_more_of_the_paragraph()
        if survey.is_evident(row):
            return self._had_no_room() and self._only_seems_a_line()
        if not self._text.strip():  # 100⏎PRINT A
            return survey.is_evident(self._previous)
        if self._tail == "code" and self._rows_so_far > MOST_ROWS_JUDGED:  # too long to parse
            return self._is_adjacent() and self._had_no_room()
        return self._is_needed() or self._is_likely()

    # Where the row stands

    def _follows_in_order(self, row: Row) -> bool:
        return self._survey.is_in_order(row, after=self._line_number)

    def _is_adjacent(self) -> bool:
        """Prose may stand as close after a double-spaced listing as its own rows do."""
        if self._distance == 1:
            return True
        return self._distance <= self._survey.spacing and (
            self._survey.is_within_code(self._row) or not reads_as_prose(self._row.text)
        )

    def _had_no_room(self) -> bool:
        """Whether the row's first word would have filled the row before."""
        first_word = self._row.text.split()[0]
        return len(f"{self._previous.text} {first_word}") >= self._survey.full_width

    def _is_marked_by_backslash(self) -> bool:
        """10 PRINT AT 1,\\⏎    2;3"""
        is_indented = self._row.text[0].isspace()
        return self._distance == 1 and self._previous.text.endswith("\\") and is_indented

    def _is_more_of_the_paragraph(self) -> bool:
        """10 CLS 20 PRINT A 30 GOTO⏎10 40 END, where a number at the break shows nothing."""
        is_long = len(f"{self._previous.text} {self._row.text}") >= self._survey.full_width
        return is_long and not self._is_another_voice()

    # What the row looks like

    def _is_another_voice(self) -> bool:
        """10 REM THE END⏎Type this in and run it"""
        row = self._row.text
        return not has_lower_case(self._text) and has_lower_case(row) and reads_as_prose(row)

    def _has_line_number(self) -> bool:
        """After line 10 and before line 30: `20 JUNK`, but not `20,5` or `99 JUNK`."""
        return self._is_in_order and self._row.rest.startswith(" ")

    def _could_be_a_line(self) -> bool:
        return self._is_in_order or is_sound(self._row.rest)

    def _are_both_sound(self) -> bool:
        return is_sound(self._text) and is_sound(self._row.rest)

    # Strings

    def _is_spaces_of_a_string(self) -> bool:
        """A cut at a column can leave a row of nothing else."""
        return bool(self._row.text) and self._distance == 1 and self._is_within_a_string()

    def _is_within_a_string(self) -> bool:
        """On the PC a string may be left open, so it goes on only if some row closes it."""
        if self._tail != "string":
            return False
        survey, position = self._survey, self._row.position
        for later in survey.rows[position : position + MOST_ROWS_JUDGED]:
            is_in_order = self._follows_in_order(later)
            ends_paragraph = not later.text and survey.spacing == 1
            if ends_paragraph or (is_in_order and survey.is_evident(later)):
                return False
            if '"' in later.text:
                return not is_in_order or _has_odd_quote(later.text)
        return False

    # A row that starts with a number and a statement

    def _only_seems_a_line(self) -> bool:
        if self._tail == "string":
            return self._quotes_a_line()
        if self._tail != "code":  # 50 REM SEE THE⏎3 PRINT ROUTINES ABOVE
            return not self._could_be_a_line() and self._fits_on_free_text()
        if is_unfinished(self._text):  # 10 IF A >⏎15 GOTO 90
            return is_sound(self._spaced) and not self._are_both_sound()
        return not self._could_be_a_line() and is_sound(self._spaced)

    def _quotes_a_line(self) -> bool:
        """10 PRINT "TO LEAVE, TYPE⏎15 END", but not 10 PRINT "LEFT OPEN⏎20 PRINT"AGAIN"""
        rest = self._row.rest
        is_in_place = self._survey.all_numbered and self._is_in_order
        if is_in_place and self._are_both_sound() and not _WORD_THEN_QUOTE.match(rest):
            return False
        closes_string = _CLOSING_QUOTE.match(rest) is not None and _has_odd_quote(rest)
        return closes_string or not self._could_be_a_line()

    # A line and a row that make no sense apart

    def _is_needed(self) -> bool:
        if self._mends_the_line():
            return not self._is_another_voice()
        if self._is_within_a_string() or self._is_left_hanging():
            return self._had_no_room() or self._is_adjacent()
        return self._starts_with_a_connective()

    def _mends_the_line(self) -> bool:
        """10 FOR I=1⏎TO 9"""
        is_candidate = self._row.number is None and self._is_adjacent()
        return is_candidate and not is_sound(self._text) and is_sound(self._spaced)

    def _is_left_hanging(self) -> bool:
        """10 IF A THEN⏎200"""
        return is_unfinished(self._text) and not self._is_just_faulty()

    def _is_just_faulty(self) -> bool:
        """10 A=(1+2⏎20 PRNT A, where what follows is another line, or prose, and no cure."""
        if not self._is_in_order and self._survey.is_code_like(self._row):
            return False
        return not _is_good_so_far(self._spaced) and not is_sound(self._unspaced)

    def _starts_with_a_connective(self) -> bool:
        """10 IF A THEN 50⏎ELSE 60"""
        row = self._row.text
        return self._tail == "code" and bool(_CONNECTIVE.match(row)) and not reads_as_prose(row)

    # A line that could have ended, but is long enough to have been wrapped

    def _is_likely(self) -> bool:
        if not (self._is_adjacent() and self._had_no_room()) or self._stands_alone():
            return False
        return self._fits_on_code() if self._tail == "code" else self._fits_on_free_text()

    def _stands_alone(self) -> bool:
        """A comment, or a line of its own, however odd, that happens to follow a long one."""
        if self._row.is_comment:
            return not self._only_seems_a_comment()
        return self._has_line_number() and (
            is_sound(self._row.rest) or (self._survey.all_numbered and is_sound(self._text))
        )

    def _only_seems_a_comment(self) -> bool:
        """10 PRINT 1.5⏎#, cut just before the mark of double precision."""
        if self._tail != "code":
            return not self._survey.all_numbered
        return len(self._previous.text) >= self._survey.widest and is_sound(self._unspaced)

    def _fits_on_free_text(self) -> bool:
        """Anything fits on a remark, DATA or an open string, so only place and case can tell."""
        row = self._row.text
        is_capitalised = bool(_CAPITALISED.match(self._row.rest))
        if self._is_another_voice():
            return False
        if self._tail == "string" and self._has_line_number():  # 10 PRINT "LEFT OPEN⏎20 JUNK
            return False
        if self._tail == "data" and self._text.isupper() and is_capitalised:  # 10 DATA 1⏎Part two
            return False
        is_sentence = is_capitalised or row.endswith(".")
        return not is_sentence or self._survey.is_within_code(self._row)

    def _fits_on_code(self) -> bool:
        """10 PRINT A;B;⏎C;D"""
        survey, row = self._survey, self._row
        if self._text.rstrip().endswith(":") or not is_sound(self._text):
            return not self._is_just_faulty()
        if survey.is_within_code(row) and not reads_as_prose(row.text) and is_sound(self._spaced):
            return True
        ends_in_free_text = code_in(self._unspaced).endswith("~")
        if not (ends_in_free_text or survey.is_code_like(row)):
            return False
        goes_on_further = len(row.text) >= survey.full_width or bool(RUN_ON.search(row.text))
        return goes_on_further or any(map(_is_good_so_far, (self._spaced, self._unspaced)))


def _is_good_so_far(text: str) -> bool:
    """Whether the text is sound, or stops where a further row could make it so."""
    return is_unfinished(text) or tail_of(text) == "string" or is_sound(text)


def _has_odd_quote(text: str) -> bool:
    return text.count('"') % 2 == 1

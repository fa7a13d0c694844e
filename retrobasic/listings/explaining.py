"""A note on the error that ended a run: its line and, where we can tell, its likely cause."""

import re

from retrobasic.dialects import dialect_of
from retrobasic.errors import RetrobasicError
from retrobasic.listings.checking import Checker
from retrobasic.listings.reading import Listing, Source

_MESSAGE = re.compile(r"(.+?)(?: in |/)(\d+)")
_CAUSES = {
    "Syntax error": {"refused", "glued", "slip", "swallowed"},
    "Missing operand": {"refused"},
    "Undefined line number": {"missing line", "slip"},
}


def explanation(listing: Listing, message: str) -> str | None:
    rules = dialect_of(listing.machine).listing
    lines = rules.spelled(listing.program)
    if not (match := _MESSAGE.fullmatch(message)) or int(match[2]) not in lines:
        return None
    error, line = match[1], int(match[2])
    try:
        problems = Checker(Source(listing.machine, lines, program=listing.program)).problems()
    except RetrobasicError:
        problems = []
    cause = rules.HINTS.get(error)
    for problem in problems:
        if problem.line == line and problem.kind in _CAUSES.get(error, {"slip", "unpaired"}):
            if problem.cause == error.lower():
                return f"{message}: `{line} {lines[line]}`; {problem.cure}"
            cause = f"{problem.cause}; {problem.cure}"
        elif error in ("RETURN without GOSUB", "7") and f"RETURN in {line} " in problem.cause:
            cause = f"at line {problem.line}, {problem.cause}"
    return f"{message}: `{line} {lines[line]}`" + (f"; likely cause: {cause}" if cause else "")

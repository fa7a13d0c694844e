"""Proving a port true, and testing a listing. The names here are public."""

from retrobasic.verify.comparing import Comparison, diff
from retrobasic.verify.differences import Difference
from retrobasic.verify.fuzzing import fuzz
from retrobasic.verify.page import web_page
from retrobasic.verify.tally import Finding, FuzzReport
from retrobasic.verify.verdict import Verdict

__all__ = [
    "Comparison",
    "Difference",
    "Finding",
    "FuzzReport",
    "Verdict",
    "diff",
    "fuzz",
    "web_page",
]

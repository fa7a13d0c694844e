"""Proving a port true, and testing a listing and its dice. The names here are public."""

from retrobasic.verify.auditing import Audit, audit
from retrobasic.verify.comparing import Comparison, diff
from retrobasic.verify.fuzzing import fuzz
from retrobasic.verify.page import web_page
from retrobasic.verify.quality import RngReport, examine_rng
from retrobasic.verify.streams import random_numbers
from retrobasic.verify.tally import FuzzReport
from retrobasic.verify.verdict import Verdict

__all__ = [
    "Audit",
    "Comparison",
    "FuzzReport",
    "RngReport",
    "Verdict",
    "audit",
    "diff",
    "examine_rng",
    "fuzz",
    "random_numbers",
    "web_page",
]

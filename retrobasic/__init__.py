"""Runs GW-BASIC and Timex/Sinclair 1000 programs, exact to the bit, on emulated screens.

The names here are public; docs/api.md lists the few other modules that are.
"""

from retrobasic.api import Result, run
from retrobasic.devices.screen import Screen
from retrobasic.engine.ending import Ending
from retrobasic.errors import RetrobasicError
from retrobasic.listings.checking import Problem, check
from retrobasic.listings.converting import convert
from retrobasic.listings.reading import Listing, parse_listing, read_listing

__all__ = [
    "Ending",
    "Listing",
    "Problem",
    "Result",
    "RetrobasicError",
    "Screen",
    "check",
    "convert",
    "parse_listing",
    "read_listing",
    "run",
]

"""Runs GW-BASIC and Timex/Sinclair 1000 programs, exact to the bit, on emulated screens.

The names here are public; docs/api.md lists the few other modules that are.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from retrobasic.api import Result, run
    from retrobasic.devices.screen import Screen
    from retrobasic.engine.ending import Ending
    from retrobasic.errors import RetrobasicError
    from retrobasic.listings.checking import Problem, check
    from retrobasic.listings.converting import convert
    from retrobasic.listings.reading import Listing, parse_listing, read_listing
else:
    _HOMES = ("api", "listings.reading", "listings.checking", "listings.converting")

    def __getattr__(name: str) -> object:
        """The names are imported on first use, so that a command loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (importlib.import_module(f"{__name__}.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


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

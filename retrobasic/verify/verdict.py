"""What a check concludes."""

from enum import Enum


class Verdict(Enum):
    PASSED = "passed"
    FINDING = "finding"
    UNJUDGED = "could not judge"

    @property
    def exit_status(self) -> int:
        return {"passed": 0, "finding": 1, "could not judge": 2}[self.value]

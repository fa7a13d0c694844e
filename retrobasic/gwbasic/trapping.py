"""What ON ERROR has set up, and the error that is being handled."""

from dataclasses import dataclass


@dataclass
class ErrorTrap:
    handler: int | None = None
    """The index of the handler's first statement."""
    failed: int | None = None
    """While the handler runs, the index of the statement that failed."""
    code: int = 0
    line: int = 0

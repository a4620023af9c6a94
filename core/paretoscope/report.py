"""What happened to a source on its way to a network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ImportReport:
    """Accounts for every row of the source."""

    loops: int = 0
    repeats: int = 0

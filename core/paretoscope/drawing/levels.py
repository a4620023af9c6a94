"""The levels of a network, and how stable each is."""

from collections.abc import Sequence

from paretoscope.choosing.levels import Level


def named_levels(levels: Sequence[Level]) -> dict[str, Level]:
    """Numbered from the coarsest. A lone level needs no name but that of the recommended pick."""
    return {f"Level {number}": level for number, level in enumerate(levels, 1) if len(levels) > 1}

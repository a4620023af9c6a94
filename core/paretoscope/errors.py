"""The errors that users are meant to read."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

Options = Mapping[str, Any]


class Reading(NamedTuple):
    """One way to understand an input, and the keyword options that choose it."""

    meaning: str
    options: Options


def as_keywords(options: Options) -> str:
    """Options as they are typed in Python."""
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


class InputError(ValueError):
    """A file, network or setting that cannot be used. The message names the cause and the way on.

    Where the user must choose, `readings` holds the choices, the likeliest first.
    """

    def __init__(self, problem: str, readings: Iterable[Reading] = ()) -> None:
        super().__init__(problem)
        self.problem, self.readings = problem, tuple(readings)

    def __str__(self) -> str:
        return self.worded(as_keywords)

    def worded(self, spell: Callable[[Options], str]) -> str:
        """The problem, and a line for each reading with its options as `spell` writes them."""
        lines = (f"  {reading.meaning}: {spell(reading.options)}" for reading in self.readings)
        return "\n".join([self.problem, *lines])

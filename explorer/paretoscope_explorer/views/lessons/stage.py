"""How a lesson shows one finished run."""

from paretoscope.result import Result
from paretoscope_explorer.state import State
from paretoscope_explorer.views.lessons.pictures import Pictures

Facts = dict[str, object]
"""What a lesson's text may quote. A button `show:NAME` selects the solution of that name."""


class Stage:
    """Its `on_` methods hear the lesson's own buttons."""

    shows: tuple[str, ...]
    """Which of the pictures it uses."""

    def __init__(self, state: State, pictures: Pictures, result: Result) -> None:
        self.state, self.pictures, self.result = state, pictures, result
        self.begin(result)

    def begin(self, result: Result) -> None:
        """Set the scene."""

    def facts(self, result: Result) -> Facts:
        """Bring the pictures up to date, and say what they show."""
        raise NotImplementedError

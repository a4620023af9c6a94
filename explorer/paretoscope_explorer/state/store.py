"""Values that views watch, and the frames in which they are redrawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import param

from paretoscope_explorer.runtime.jobs import Jobs, explain

TAB_MODULES = {
    "Explore": "paretoscope_explorer.views.explore",
    "Communities": "paretoscope_explorer.views.communities",
    "Compare algorithms": "paretoscope_explorer.views.compare",
    "Lessons": "paretoscope_explorer.views.lessons",
}
"""Each has `build(state)`, which is called when its tab first shows, and may have a `warm_up()`."""
TABS = tuple(TAB_MODULES)


@dataclass(eq=False)
class _Redraw:
    callback: Callable[[], object]
    tab: str | None
    due: bool = True


def watched(default: Any = None) -> Any:
    return param.Parameter(default, allow_refs=False)


class Store(param.Parameterized):
    """Everything happens in the page's own thread. Jobs run elsewhere, but are heard from only in `frame`."""

    running: frozenset[str] = watched(frozenset())
    """The names of the jobs under way."""
    message: str = watched("")
    """What last went wrong, as plain text."""
    tab: str = watched(TABS[0])
    lesson: str = watched("")
    """The key of the open lesson."""
    dark: bool = watched(False)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.wake: Callable[[], None] = lambda: None
        """Asks for `frame` to be called soon; the page sets it."""
        self.jobs = Jobs(self._jobs_changed, self.complain)
        self._redraws: list[_Redraw] = []
        self._errands: list[Callable[[], object]] = []
        self.param.watch(lambda _: self.wake(), "tab")

    def on(self, callback: Callable[[], object], *names: str, tab: str | None = None) -> Callable[[], None]:
        """Call back in the next frame, and once in each frame in which any of these values has changed.

        Callbacks hold the document's lock, so they may change Bokeh models. A hidden `tab`'s wait for it.
        Returns a function that asks for the callback, for changes that only the view knows of.
        """
        redraw = _Redraw(callback, tab)

        def ask() -> None:
            redraw.due = True
            self.wake()

        def mark(*events: Any) -> None:
            if any(event.old is not event.new for event in events):
                ask()

        self._redraws.append(redraw)
        self.param.watch(mark, list(names), onlychanged=False)
        self.wake()
        return ask

    def on_next_frame(self, callback: Callable[[], object]) -> None:
        """Call back once, holding the document's lock."""
        self._errands.append(callback)
        self.wake()

    def frame(self) -> bool:
        """Hear from the jobs, play on and redraw. Returns whether another frame is needed."""
        self._attempt(self.jobs.deliver)
        moving = self._move()
        errands, self._errands = self._errands, []
        for errand in errands:
            self._attempt(errand)
        while due := [each for each in self._redraws if each.due and each.tab in (None, self.tab)]:
            for redraw in due:
                redraw.due = False
                self._attempt(redraw.callback)
        return moving or bool(self.running or self._errands)

    def complain(self, message: str) -> None:
        self.message = message

    def close(self) -> None:
        """Stop all work, because nobody is watching any more."""
        self.jobs.stop(*self.running)

    def _attempt(self, callback: Callable[[], object]) -> None:
        try:
            callback()
        except Exception as error:  # One view's fault must stop neither the others nor the clock.
            self.complain(explain(error))

    def _move(self) -> bool:
        """Advance whatever follows the clock, and say whether that goes on."""
        return False

    def _jobs_changed(self) -> None:
        self.running = self.jobs.running
        self.wake()

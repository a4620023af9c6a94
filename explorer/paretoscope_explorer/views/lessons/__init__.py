"""The Lessons tab."""

import re

import panel as pn
from markupsafe import Markup, escape
from panel.viewable import Viewable

from paretoscope.objectives import OBJECTIVES
from paretoscope.settings import Settings
from paretoscope_explorer.markup import Html, macros
from paretoscope_explorer.state import State
from paretoscope_explorer.views.detour import Bookmark
from paretoscope_explorer.views.lessons.catalogue import LESSONS, Lesson
from paretoscope_explorer.views.lessons.stage import Stage


def build(state: State) -> Viewable:
    return Classroom(state).view


class Classroom:
    """The list of lessons, or the open one, which closes when the run is no longer the one it speaks of."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.stages: dict[str, Stage] = {}
        self._own_work: Bookmark | None = None
        self._linked = bool(state.lesson)
        """The address names a lesson, which starts when the address's network has opened."""
        self._overview = Html("", self.act)
        self._overview.sizing_mode = "stretch_both"
        self.view = pn.Column(self._overview, sizing_mode="stretch_both", margin=0)
        state.on(self._keep_true, "network", "settings", "running")
        names = (
            "lesson",
            "result",
            "snapshot",
            "selected",
            "positions",
            "dark",
            "correlations",
            "references",
            "stage",
        )
        self._redraw = state.on(self._draw, "running", *names, tab="Lessons")

    def act(self, action: str) -> None:
        name, _, value = action.partition(":")
        if name == "lesson" and value in LESSONS:
            self._start(LESSONS[value])
        elif name == "lesson":
            self._state.lesson = ""
        elif name == "explore":
            self._state.tab = "Explore"
        elif name == "back" and self._own_work is not None:
            self._own_work.return_to(self._state)
            self._own_work = None
            self._state.param.update(lesson="", tab="Explore")
        elif self._state.lesson in self.stages:
            self.stages[self._state.lesson].act(name, value)
        self._redraw()

    def _start(self, lesson: Lesson, settings: Settings | None = None) -> None:
        state = self._state
        if state.network is not None and state.built_in is None:
            self._own_work = Bookmark.of(state)
        self._linked = False
        state.lesson = lesson.key
        state.open(lesson.built_in, settings or lesson.settings, play=False)

    def _keep_true(self) -> None:
        state = self._state
        if not state.lesson or "open" in state.running:
            return
        lesson = LESSONS.get(state.lesson)
        fits = lesson is not None and lesson.fits(state.built_in, state.settings)
        if lesson is None:
            state.complain(f"There is no lesson {state.lesson!r}. Choose from {', '.join(LESSONS)}.")
        if lesson is not None and self._linked:
            self._start(lesson, state.settings if fits else None)
        elif not fits:
            state.lesson = ""

    def _draw(self) -> None:
        state, pieces = self._state, macros("lessons")
        lesson = LESSONS.get(state.lesson)
        own = self._own_work.network.name if self._own_work else None
        if lesson is not None and lesson.key not in self.stages:
            self.stages[lesson.key] = lesson.stage(state, lesson.title, self.act)
            self.view.append(self.stages[lesson.key].view)
        self._overview.visible = lesson is None
        for key, stage in self.stages.items():
            stage.view.visible = key == state.lesson
        if lesson is None:
            self._overview.show(pieces.overview(LESSONS.values(), OBJECTIVES.values(), _with_subscripts, own))
            return
        stage = self.stages[lesson.key]
        stage.heading.show(pieces.heading(lesson, LESSONS.values(), own))
        if (
            state.result is not None
            and "open" not in state.running
            and lesson.fits(state.built_in, state.settings)
        ):
            stage.text.show(lesson.text(stage.draw(state.result)))
        else:
            stage.text.show(pieces.waiting(lesson, bool({"open", "search"} & state.running)))


def _with_subscripts(formula: str) -> Markup:
    return Markup(re.sub(r"_([A-Z]+)", r"<sub>\1</sub>", str(escape(formula))))

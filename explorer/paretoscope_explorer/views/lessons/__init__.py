"""The Lessons tab."""

import re

import panel as pn
from markupsafe import Markup, escape
from panel.viewable import Viewable

from paretoscope.objectives.table import OBJECTIVES
from paretoscope.search.solution import Solution
from paretoscope.settings import Settings, make_settings
from paretoscope_explorer.components.html import Html, macros, reveal
from paretoscope_explorer.runtime import work
from paretoscope_explorer.state import State
from paretoscope_explorer.views.detour import Bookmark
from paretoscope_explorer.views.lessons.catalogue import LESSONS, Lesson
from paretoscope_explorer.views.lessons.pictures import Pictures
from paretoscope_explorer.views.lessons.stage import Facts, Stage


def warm_up() -> None:
    """Run every lesson, so that a class that clicks at once finds it finished."""
    for lesson in LESSONS.values():
        work.prepare(lesson.built_in.load(), lesson.settings)


def build(state: State) -> Viewable:
    return Classroom(state).view


class Classroom:
    """The list of lessons, or the open one, which closes when the run is no longer the one it speaks of."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._stage: Stage | None = None
        self._facts: Facts = {}
        self._awaited: frozenset[str] = frozenset()
        self._own_work: Bookmark | None = None
        self._linked = bool(state.lesson)
        """The address names a lesson, which starts when the address's network has opened."""
        self._overview = Html("", self.act)
        self._overview.sizing_mode = "stretch_both"
        self._heading, self.text = Html("", self.act), Html("", self.act)
        self._pictures = Pictures(state, self.act)
        self._lesson = Html(
            macros("lessons").stage(), heading=self._heading, text=self.text, pictures=self._pictures.view
        )
        self._lesson.sizing_mode = "stretch_both"
        self.view = pn.Column(self._overview, self._lesson, sizing_mode="stretch_both", margin=0)
        self._redraw = state.on(
            self._draw,
            "lesson",
            "result",
            "snapshot",
            "selected",
            "positions",
            "dark",
            "references",
            tab="Lessons",
        )
        state.on(self._keep_true, "network", "settings", "running")
        state.on(self._note_jobs, "running")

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
        elif self._stage is not None and self._stage.result is self._state.result:
            if name == "show" and isinstance(solution := self._facts.get(value), Solution):
                self._state.select(solution)
            else:
                self._stage.act(name, value)
        self._redraw()

    def _start(self, lesson: Lesson, settings: Settings | None = None) -> None:
        state = self._state
        if state.network is not None and state.built_in is None:
            self._own_work = Bookmark.of(state)
        state.own_settings = state.own_settings or (make_settings() if self._linked else state.settings)
        self._linked, self._stage = False, None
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

    def _note_jobs(self) -> None:
        awaited = self._state.running & {"open", "search", "correlations"}
        if awaited != self._awaited:
            self._awaited = awaited
            self._redraw()

    def _draw(self) -> None:
        state, result, pieces = self._state, self._state.result, macros("lessons")
        lesson = LESSONS.get(state.lesson)
        own = self._own_work.network.name if self._own_work else None
        reveal(self._overview, lesson is None)
        reveal(self._lesson, lesson is not None)
        state.verdict_aside = lesson is not None and not lesson.quotes_verdict
        if lesson is None:
            self._overview.show(pieces.overview(LESSONS.values(), OBJECTIVES.values(), _with_subscripts, own))
            return
        self._heading.show(pieces.heading(lesson, LESSONS.values(), own))
        if result is None or "open" in state.running or not lesson.fits(state.built_in, state.settings):
            self.text.show(pieces.waiting(lesson, bool({"open", "search"} & state.running)))
            return
        if self._stage is None or self._stage.result is not result or type(self._stage) is not lesson.stage:
            self._pictures.show(lesson.stage.shows)
            self._stage = lesson.stage(state, self._pictures, result)
        self._facts = {"result": result} | self._stage.facts(result) | {"selected": state.selected}
        self.text.show(lesson.text(self._facts))


def _with_subscripts(formula: str) -> Markup:
    return Markup(re.sub(r"_([A-Z]+)", r"<sub>\1</sub>", str(escape(formula))))

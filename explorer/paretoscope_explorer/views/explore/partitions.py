"""The selected partition and the Max-Min choice, drawn side by side."""

import time

import numpy as np

from paretoscope.arrays import Floats
from paretoscope.choosing.recommendation import confidence_of
from paretoscope.drawing.colours import differing_nodes
from paretoscope.drawing.front import communities
from paretoscope.drawing.network import FAINT, is_ringed
from paretoscope.drawing.styles import MARKS
from paretoscope.search.solution import Solution
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.plots.network import NetworkPlot
from paretoscope_explorer.runtime.jobs import QUICK, once
from paretoscope_explorer.state import State


class Partitions:
    """Two drawings with one layout, zoom and set of colours, and their headings."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._left = NetworkPlot(state.jobs, "Selected partition")
        self._right = NetworkPlot(state.jobs, "Max-Min choice", twin=self._left)
        self._headings = Html("", self._act), Html("", self._act)
        self._notice = Html()
        self._marking = True
        self._resume = 0.0
        self._judged: tuple[Solution | None, Floats | None] = None, None
        self._painted: dict[NetworkPlot, tuple[object, ...]] = {}
        self.parts = {
            "selected": self._left.pane,
            "choice": self._right.pane,
            "selected_heading": self._headings[0],
            "choice_heading": self._headings[1],
            "notice": self._notice,
        }
        watched = (
            "positions",
            "selected",
            "max_min",
            "result",
            "references",
            "playing",
            "fade_doubtful",
            "dark",
        )
        self._ask = state.on(self._redraw, "network", *watched, tab="Explore")
        state.on(self._show_progress, "layout_progress", "positions", "running", tab="Explore")

    def _act(self, action: str) -> None:
        state = self._state
        if action in ("previous", "next"):
            state.select_neighbour(1 if action == "next" else -1)
        elif action == "fade":
            state.fade_doubtful = not state.fade_doubtful
        elif action == "coordinates":
            state.use_file_coordinates(not state.file_coordinates)
        elif action == "flip":
            state.flip()
        elif action == "fit":
            state.on_next_frame(self._left.zoom_to)
        elif action == "marks":
            self._marking = not self._marking
            self._ask()

    def _redraw(self) -> None:
        state = self._state
        if state.network is None:
            return
        self._left.show(state.network, state.positions, state.dark)
        last = self._painted.get(self._left)
        # While the front plays, the drawings follow at a pace that leaves the browser time for the front.
        if state.animating and time.monotonic() < self._resume and last and last[0] is state.positions:
            return
        self._resume = time.monotonic() + 0.4
        confidence = self._confidence()
        doubt = (
            FAINT + (1 - FAINT) * confidence**4 if confidence is not None and state.fade_doubtful else None
        )
        self._paint(self._left, state.selected, doubt, confidence)
        # The new colours go out alone, so that a click is answered before the rest is worked out.
        state.on_next_frame(self._compare)

    def _compare(self) -> None:
        state = self._state
        if state.network is None:
            return
        self._right.show(state.network, state.positions, state.dark)
        selected, choice = state.selected, state.max_min.solution if state.max_min else None
        differ = None
        if selected is not None and choice is not None and not state.animating:
            differ = differing_nodes(selected.labels, choice.labels)
        marked = np.flatnonzero(differ if differ is not None and self._marking else [])
        ringed = is_ringed(state.network, len(marked))
        self._paint(self._right, choice, None if ringed else np.where(np.asarray(differ), 1, FAINT), None)
        for plot in (self._left, self._right):
            plot.mark(marked if ringed else marked[:0])

        pieces = macros("explore_partitions")
        self._headings[0].show(
            pieces.selected(
                self._title(selected),
                selected and communities(selected),
                state.fade_doubtful,
            )
        )
        self._headings[1].show(
            pieces.choice(
                choice and communities(choice),
                None if differ is None else int(differ.sum()),
                self._marking,
                ringed,
                state.file_coordinates if state.has_coordinates else None,
            )
        )

    def _confidence(self) -> Floats | None:
        """The recommended pick comes with its own. Any other's is worked out when fading asks for it."""
        state, selected = self._state, self._state.selected
        if state.confidence is not None or not state.fade_doubtful or selected is None or state.animating:
            return state.confidence
        if self._judged[0] is not selected:
            self._judged = selected, None

            def hear(confidence: Floats) -> None:
                self._judged = selected, confidence
                self._ask()

            state.jobs.start(
                "confidence", once(confidence_of, selected, state.settings.seed), hear, lane=QUICK
            )
        return self._judged[1]

    def _paint(
        self, plot: NetworkPlot, solution: Solution | None, opacity: Floats | None, confidence: Floats | None
    ) -> None:
        colouring = None if solution is None else self._state.colouring(solution)
        coat = self._state.positions, colouring, opacity, confidence
        if any(new is not old for new, old in zip(coat, self._painted.get(plot, [0] * 4), strict=True)):
            self._painted[plot] = coat
            plot.paint(colouring, opacity=opacity, confidence=confidence)

    def _title(self, selected: Solution | None) -> str:
        marks = self._state.picks | self._state.references
        names = (MARKS[key].label for key, each in marks.items() if selected and each.id == selected.id)
        return MARKS["max-modularity"].label if self._state.animating else next(names, "Selected point")

    def _show_progress(self) -> None:
        state = self._state
        waiting = state.positions is None and "layout" in state.running
        self._notice.show(macros("explore_partitions").laying_out(state.layout_progress) if waiting else "")

"""The alluvial view: through the levels, along the front, or between any two partitions or known groups."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from paretoscope.communities.alluvial import MOST_FOLLOWED, Alluvial, alluvial, along_front
from paretoscope.communities.profile import attribute_codes
from paretoscope.drawing.alluvial import Column
from paretoscope.drawing.colours import colour_communities
from paretoscope.drawing.front import communities
from paretoscope.network.network import Network
from paretoscope.partitions.agreement import agreement
from paretoscope.search.solution import Solution
from paretoscope.text import counted
from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.plots.alluvial import AlluvialPlot
from paretoscope_explorer.plots.shading import value_text
from paretoscope_explorer.runtime.jobs import lane_for, once
from paretoscope_explorer.state import watched
from paretoscope_explorer.views.communities.inspection import Inspection, InspectionSection

Subject = Solution | str
"""A partition, or the name of a categorical attribute."""


class Flows(InspectionSection):
    watches = ("snapshot", "peers", "result", "pins", "dark")
    wanted: str = watched("levels")
    sides: dict[str, str] = watched({"left": "selected", "right": ""})

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._subjects: list[Subject] = []
        self._front: Sequence[Solution] = ()
        self._spread: list[Solution] = []
        self._asked: object = None
        self._plot = AlluvialPlot("Splits and merges", self._picked)
        self._controls, self._caption = Html("", self.handle), Html()
        self.parts = {
            "flow_controls": self._controls,
            "flows": self._plot.pane,
            "flow_caption": self._caption,
        }

    @property
    def mode(self) -> str:
        return "front" if self.wanted == "levels" and not self._has_levels else self.wanted

    @property
    def _has_levels(self) -> bool:
        return len(self.state.playback.levels) > 1

    def on_mode(self, mode: Literal["levels", "front", "pair"]) -> None:
        self.wanted = mode

    def on_side(self, side: Literal["left", "right"], subject: str) -> None:
        self.sides = self.sides | {side: subject}

    def _picked(self, column: int, label: int | None) -> None:
        subject = self._subjects[column] if column < len(self._subjects) else None
        if self._is_selected(subject):
            self.inspection.on_community(label)
        elif isinstance(subject, Solution) and self.mode != "pair":
            self.state.playback.select(subject)

    def _is_selected(self, subject: Subject | None) -> bool:
        solution = self.inspection.solution
        return isinstance(subject, Solution) and solution is not None and subject.id == solution.id

    def redraw(self) -> None:
        solution, snapshot = self.inspection.solution, self.state.playback.snapshot
        pieces = macros("communities")
        if solution is None or snapshot is None:
            self.state.jobs.stop("flows")
            self._asked, self._subjects = None, []
            self._plot.clear()
            self._caption.show("")
            self._controls.show(pieces.flow_controls(self.mode, False, {}, {}))
            return
        options = self._options(solution, snapshot.front) if self.mode == "pair" else {}
        usual = next((key for key in options if key.startswith("groups:")), "Max-Min")
        sides = {
            side: next(key for key in (self.sides[side], default, "selected") if key in options)
            for side, default in (("left", "selected"), ("right", usual))
            if options
        }
        texts = {key: text for key, (text, _) in options.items()}
        self._controls.show(pieces.flow_controls(self.mode, self._has_levels, texts, sides))
        if options:
            self._subjects = [options[key][1] for key in sides.values()]
        elif self.mode == "levels":
            distinct = {each.id: each for each in (solution, *self.state.playback.levels)}
            self._subjects = [*sorted(distinct.values(), key=lambda each: each.n_communities)]
        else:
            # Columns hold still while the user clicks from one to another.
            if snapshot.front is not self._front or solution.id not in [each.id for each in self._spread]:
                self._front, self._spread = snapshot.front, along_front(snapshot.front, solution)
            self._subjects = list(self._spread)
        self._show(solution.network, self._subjects)

    def _options(self, selected: Solution, front: Sequence[Solution]) -> dict[str, tuple[str, Subject]]:
        options: dict[str, tuple[str, Subject]] = {"selected": ("Selected", selected)}
        options |= {name: (name, each) for name, each in self.state.workspace.named_partitions.items()}
        options |= {f"groups:{name}": (f"Known: {name}", name) for name in selected.network.known_groups}
        fronts = {"Point": front} | {
            f"Pin {n}, point": pin.front for n, pin in enumerate(self.state.workspace.pins, 1)
        }
        for prefix, points in fronts.items():
            for place, each in enumerate(points, 1):
                options.setdefault(str(each.id), (f"{prefix} {place}: {communities(each)}", each))
        return options

    def _show(self, network: Network, subjects: list[Subject]) -> None:
        state = self.state
        anchor = next((place for place, each in enumerate(subjects) if self._is_selected(each)), 0)
        focus = self.inspection.community if self._is_selected(subjects[anchor]) else None
        columns = [self._column(network, subject) for subject in subjects]
        crowded = columns[anchor].labels.max() >= MOST_FOLLOWED
        words = [(each.subtitle, each.names) for each in columns]
        asked = subjects, anchor, crowded and focus, state.dark, self.inspection.profile, words, self.mode
        self._plot.highlight(focus)
        if asked == self._asked:
            return
        self._asked = asked
        if len(columns) < 2:
            state.jobs.stop("flows")
            self._plot.clear()
            self._caption.show(macros("communities").lone_partition())
            return

        def heard(outcome: tuple[Alluvial, float | None]) -> None:
            if network is not state.workspace.network:
                return
            subject, column = subjects[anchor], columns[anchor]
            if isinstance(subject, str):
                colouring = colour_communities(column.labels)
            elif self._is_selected(subject):
                colouring = self.inspection.colouring
            else:
                colouring = state.workspace.colouring(subject)
            self._plot.show(outcome[0], columns, anchor, colouring, state.dark)
            self._caption.show(macros("communities").flow_caption(*outcome, column, focus, self.mode))
            self.ask_for_redraw()

        steps = once(_compare, columns, anchor, focus or 0)
        state.jobs.start("flows", steps, heard, lane=lane_for(network.n_edges))

    def _column(self, network: Network, subject: Subject) -> Column:
        if isinstance(subject, str):
            codes, values = attribute_codes(network, subject)
            names = [value_text(value) for value in values]
            return Column(codes[: network.n_linked], counted(len(names), "known group"), subject, names)
        names = self.state.workspace.names_of(subject) or ["Selected" if self._is_selected(subject) else ""]
        texts = self.inspection.names.texts if self._is_selected(subject) else ()
        captions = (
            [f"{number} · {text}" if text else str(number) for number, text in enumerate(texts)]
            if any(texts)
            else None
        )
        return Column(subject.labels, communities(subject), names[0], captions)


def _compare(columns: Sequence[Column], anchor: int, focus: int) -> tuple[Alluvial, float | None]:
    """The diagram, and for two columns their AMI over the nodes that both label."""
    labels = np.array([column.labels for column in columns])
    both = labels[:, (labels >= 0).all(axis=0)]
    ami = agreement(*both).ami if len(both) == 2 and both.size else None
    return alluvial(list(labels), anchor, focus), ami

"""The Explore tab."""

import numpy as np
from panel.viewable import Viewable

from paretoscope.solution import values_of
from paretoscope_explorer.markup import Html, template
from paretoscope_explorer.plots.front import FrontPlot
from paretoscope_explorer.plots.network import NetworkPlot
from paretoscope_explorer.state import State


def build(state: State) -> Viewable:
    front, drawing = FrontPlot("Pareto front", state.select), NetworkPlot(state.jobs, "Selected partition")

    def redraw() -> None:
        drawing.show(state.network, state.positions, state.dark)
        if state.snapshot is not None and state.selected is not None:
            values = [values_of(each.population) for each in state.history]
            front.set_axes(state.settings.objectives, np.concatenate([*values, *state.null_fronts]), True)
            front.show_generation(state.snapshot, state.max_min, 0.4)
            front.show_backdrop(state.null_fronts)
            front.show_marks(state.picks | state.references)
            front.show_selected(state.selected, state.dark)
            drawing.paint(state.colouring(state.selected))

    state.on(redraw, "snapshot", "selected", "positions", "dark", "result", tab="Explore")
    view = Html(template("explore"), front=front.pane, selected=drawing.pane)
    view.sizing_mode = "stretch_both"
    return view

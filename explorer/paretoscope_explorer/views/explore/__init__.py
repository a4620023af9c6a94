"""The Explore tab."""

from panel.viewable import Viewable

from paretoscope_explorer.components.html import Html, template
from paretoscope_explorer.state import State
from paretoscope_explorer.views.explore import front, pairs, partitions, side_by_side, transport


def build(state: State) -> Viewable:
    plot = front.front_view(state, "Pareto front", "Explore")
    view = Html(
        template("explore"),
        heatmap=pairs.heatmap(state),
        menus=pairs.menus(state),
        relation=pairs.relation_note(state),
        samples=pairs.samples(state),
        suggestions=pairs.suggestions(state),
        picks=front.pick_chips(state, plot),
        front=plot.pane,
        hypervolume=front.hypervolume(state),
        notes=front.notes(state),
        transport=transport.build(state),
        table=side_by_side.build(state),
        **partitions.Partitions(state).parts,
    )
    view.sizing_mode = "stretch_both"
    return view

"""The Communities tab."""

from panel.viewable import Viewable

from paretoscope_explorer.components.html import Html, macros
from paretoscope_explorer.state import State
from paretoscope_explorer.views.communities.detail import Detail
from paretoscope_explorer.views.communities.drawing import Drawing
from paretoscope_explorer.views.communities.finder import Finder
from paretoscope_explorer.views.communities.flows import Flows
from paretoscope_explorer.views.communities.inspection import Inspection
from paretoscope_explorer.views.communities.table import PartitionChoice, Table


def build(state: State) -> Viewable:
    inspection = Inspection(state)
    return Html(
        macros("communities").tab(),
        partition=PartitionChoice(inspection),
        detail=Detail(inspection),
        **Table(inspection).parts,
        **Drawing(inspection).parts,
        **Flows(inspection).parts,
        **Finder(inspection).parts,
    ).stretched()

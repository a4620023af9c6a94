"""The Compare algorithms tab."""

from panel.viewable import Viewable

from paretoscope_explorer.markup import Html
from paretoscope_explorer.state import State


def build(state: State) -> Viewable:
    return Html()

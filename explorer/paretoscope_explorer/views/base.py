"""What all views share: they follow parameters, and hear events in their `on_` methods."""

from typing import Any, ClassVar

import param
from panel.viewable import Viewable, Viewer

from paretoscope.errors import InputError
from paretoscope_explorer.components.events import dispatch
from paretoscope_explorer.components.html import Html
from paretoscope_explorer.state import State, Tab
from paretoscope_explorer.state.frames import watch


class Section(param.Parameterized):
    """Fills some slots of a template. It is redrawn when its parameters change, or those of its `models`."""

    watches: ClassVar[tuple[str, ...]] = ()
    """The values of the state that it is redrawn for too."""
    tab: ClassVar[Tab | None] = None

    def __init__(self, state: State, *models: param.Parameterized) -> None:
        super().__init__()
        self.state, self._models = state, models
        self.ask_for_redraw = state.on(self.redraw, *self.watches, tab=self.tab)
        for source in (self, *models):
            watch(source, self.ask_for_redraw)

    def redraw(self) -> None:
        raise NotImplementedError

    def handle(self, event: object, *others: object) -> None:
        try:
            dispatch(event, self, *self._models, *others)
        except InputError as error:
            self.state.complain(str(error))
        self.ask_for_redraw()  # Even if nothing changed: a field must not keep a value that was refused.


class HtmlView(Section, Viewer):
    """A view that is one piece of HTML."""

    def __init__(self, state: State, *models: param.Parameterized, **slots: Any) -> None:
        super().__init__(state, *models)
        self.html = Html("", self.handle, **slots)
        if slots:  # Panel draws a child only if it has a place from the start.
            self.redraw()

    def render(self) -> str:
        raise NotImplementedError

    def redraw(self) -> None:
        self.html.show(self.render())

    def __panel__(self) -> Viewable:
        return self.html

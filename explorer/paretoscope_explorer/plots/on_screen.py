"""Which plots are on screen, and how each is printed."""

from collections.abc import Callable
from dataclasses import dataclass

from bokeh.document import Document
from bokeh.models import LayoutDOM, Plot

from paretoscope.drawing.paper import image_bytes
from paretoscope.errors import InputError
from paretoscope_explorer.components.html import is_hidden
from paretoscope_explorer.plots.base import frame_of, still_of


@dataclass(frozen=True)
class Printable:
    name: str
    figure: Plot

    def writer(self, suffix: str) -> Callable[[], bytes]:
        """Makes a file, on any thread, of what the plot shows at this moment, with its size and zoom."""
        still, frame = still_of(self.figure), frame_of(self.figure)
        if still is None:
            raise InputError(f"{self.name} shows nothing now.")
        return lambda: image_bytes(still(frame), suffix)


def plots_on_screen(document: Document | None) -> list[Printable]:
    models = [] if document is None else [model for model in document.models if isinstance(model, LayoutDOM)]
    hidden = {inner for model in models if is_hidden(model) for inner in model.references()}
    shown = [model for model in models if model.name and still_of(model) and model not in hidden]
    return sorted((Printable(model.name, model) for model in shown), key=lambda each: each.name)

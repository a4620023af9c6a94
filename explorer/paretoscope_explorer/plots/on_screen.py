"""Which plots are on screen, and how each is printed."""

from collections.abc import Callable
from dataclasses import dataclass

from bokeh.document import Document
from bokeh.models import LayoutDOM, Plot

from paretoscope.writing.canvas import figure_bytes
from paretoscope_explorer.components.html import is_hidden


@dataclass(frozen=True)
class Printable:
    name: str
    figure: Plot

    def writer(self, suffix: str) -> Callable[[], bytes]:
        """Makes a file of the plot, on any thread."""

        def write() -> bytes:
            from paretoscope_explorer.plots.printing import paper_figure  # matplotlib is slow to import.

            return figure_bytes(paper_figure(self.figure), suffix)

        return write


def plots_on_screen(document: Document | None) -> list[Printable]:
    models = [] if document is None else [model for model in document.models if isinstance(model, LayoutDOM)]
    hidden = {inner for model in models if is_hidden(model) for inner in model.references()}
    shown = [model for model in models if isinstance(model, Plot) and model.name and model not in hidden]
    return sorted((Printable(model.name, model) for model in shown), key=lambda each: each.name)

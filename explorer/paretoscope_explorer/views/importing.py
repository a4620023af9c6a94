"""Opening the user's own file."""

from functools import partial

import panel_material_ui as pmui
from panel.viewable import Viewable

from paretoscope import reading
from paretoscope_explorer.state import State


def build(state: State) -> Viewable:
    picker = pmui.FileInput(label="Open a file", variant="outlined", size="small", margin=0)

    def uploaded(_: object) -> None:
        if picker.value is not None:
            state.open(partial(reading.read, reading.Upload(picker.filename, picker.value)))

    picker.param.watch(uploaded, "value")
    return picker

"""What one browser tab knows: the only mutable thing in the app."""

from paretoscope_explorer.state.exploration import Pin, State
from paretoscope_explorer.state.store import TAB_MODULES, TABS

__all__ = ["TABS", "TAB_MODULES", "Pin", "State"]

"""What one browser tab knows: the only mutable thing in the app."""

from paretoscope_explorer.state.frames import Tab, watched
from paretoscope_explorer.state.state import State
from paretoscope_explorer.state.workspace import Pin

__all__ = ["Pin", "State", "Tab", "watched"]

"""What the user sees. Views talk to the state, and never to each other."""

from importlib import import_module
from types import ModuleType

from paretoscope_explorer.state import Tab


def tab_module(tab: Tab) -> ModuleType:
    """Each has `build(state)`, which is called when its tab first shows, and may have a `warm_up()`."""
    return import_module(f"{__name__}.{tab.name.lower()}")

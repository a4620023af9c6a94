"""What a server process does once, whichever command started it."""

import gc
import importlib
import logging
import sys
import threading
from functools import cache

from tornado.websocket import WebSocketClosedError

from paretoscope.compiling import EXPLORING, compile_kernels, exercise
from paretoscope.settings import make_settings
from paretoscope_explorer.plots import raster
from paretoscope_explorer.runtime import work
from paretoscope_explorer.state import TAB_MODULES
from paretoscope_explorer.state.built_ins import BuiltIn

FIRST_PAGE_SECONDS = 10
first_page_asked, first_page_shown = threading.Event(), threading.Event()
"""Between the two, the other tabs' warming up leaves the cores to that page."""


@cache
def prepare() -> None:
    """Tune the interpreter for answering clicks, and get everything ready for them in the background."""
    # A page gives up the interpreter at every array operation, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(20_000)  # Building a page makes many objects and little garbage.
    logging.getLogger("asyncio").addFilter(_is_worth_logging)
    threading.Thread(target=_warm_up, name="paretoscope-warm-up", daemon=True).start()


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Panel leaves some writes unawaited, so a tab that closes in mid-frame would print a traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], WebSocketClosedError))


def _warm_up() -> None:
    """Compile or load every kernel and import every tab, in the order in which a visitor needs them."""
    compile_kernels(EXPLORING)
    raster.warm_up()
    work.prepare(BuiltIn().load(), make_settings())
    exercise(EXPLORING)
    for module in TAB_MODULES.values():
        if first_page_asked.is_set() and not first_page_shown.wait(FIRST_PAGE_SECONDS):
            first_page_shown.set()
        getattr(importlib.import_module(module), "warm_up", lambda: None)()
    # Bokeh collects garbage whenever a tab closes, and every page waits while the heap is scanned.
    gc.collect()
    gc.freeze()

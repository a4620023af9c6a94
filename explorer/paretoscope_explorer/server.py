"""What a server process does once."""

import gc
import logging
import sys
import threading
from collections.abc import Callable
from functools import cache, partial

from bokeh.settings import settings as bokeh_settings
from tornado.websocket import WebSocketClosedError

from paretoscope.compiling import EXPLORING, compile_kernels, exercise
from paretoscope.settings import make_settings
from paretoscope_explorer.plots import raster
from paretoscope_explorer.runtime import internals, memory, work
from paretoscope_explorer.state import Tab
from paretoscope_explorer.state.built_ins import OPENING
from paretoscope_explorer.views import tab_module

FIRST_PAGE_SECONDS = 10
SWITCH_SECONDS = 0.0005
"""A page gives up the interpreter at every array operation, and by default waits 5 ms to get it back."""
OBJECTS_BETWEEN_COLLECTIONS = 20_000
"""Building a page makes many objects and little garbage."""
first_page_asked, first_page_shown = threading.Event(), threading.Event()
"""Between the two, the other tabs' warming up leaves the cores to that page."""


@cache
def warm_up() -> threading.Thread:
    """Get everything ready for clicks, in the background."""
    thread = threading.Thread(target=_warm_up, name="paretoscope-warm-up", daemon=True)
    thread.start()
    return thread


def own_the_process() -> None:
    """Tune the interpreter for answering clicks. Not for a process that serves anything else."""
    work.process_is_ours.set()
    sys.setswitchinterval(SWITCH_SECONDS)
    bokeh_settings.perform_document_validation = False
    internals.hasten_bokeh()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    logging.getLogger("asyncio").addFilter(_is_worth_logging)
    threading.Thread(target=_freeze_after, args=[warm_up()], daemon=True).start()


def _freeze_after(warming_up: threading.Thread) -> None:
    """Bokeh collects garbage whenever a tab closes, and every page waits while the heap is scanned."""
    warming_up.join()
    gc.collect()
    gc.freeze()


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Panel leaves some writes unawaited, so a tab that closes in mid-frame would print a traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], WebSocketClosedError))


def _warm_up() -> None:
    """Compile or load every kernel and import every tab, in the order in which a visitor needs them."""
    compile_kernels(EXPLORING)
    work.prepare(OPENING.load(), make_settings())
    as_published = partial(work.prepare, OPENING.load(), make_settings("paper"))
    steps: list[Callable[[], None]] = [raster.warm_up, partial(exercise, EXPLORING), as_published]
    for step in steps + [partial(_warm_up_tab, tab) for tab in Tab]:
        if first_page_asked.is_set() and not first_page_shown.wait(FIRST_PAGE_SECONDS):
            first_page_shown.set()
        step()
    memory.watch()


def _warm_up_tab(tab: Tab) -> None:
    getattr(tab_module(tab), "warm_up", lambda: None)()

"""What a server process does once, whichever command started it."""

import gc
import importlib
import logging
import sys
import threading
from collections import deque
from functools import cache

from tornado.websocket import WebSocketClosedError

from paretoscope.agreement import agreement
from paretoscope.settings import make_settings
from paretoscope_explorer import work
from paretoscope_explorer.networks import BuiltIn
from paretoscope_explorer.plots import raster
from paretoscope_explorer.state import TAB_MODULES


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
    network = BuiltIn().load()
    deque(work.lay_out(network), 0)
    for settings in (make_settings(), make_settings("paper", generations=1)):
        deque(work.correlate(network, settings), 0)
        front = deque(work.Run(network, settings).steps(), 1)[0].history[-1].front
        agreement(front[0].labels, front[-1].labels)
    raster.warm_up()
    for choice in (BuiltIn(), BuiltIn("karate")):
        deque(work.find_references(choice.load(), 0), 0)
    for module in TAB_MODULES.values():
        getattr(importlib.import_module(module), "warm_up", lambda: None)()
    # Bokeh collects garbage whenever a tab closes, and every page waits while the heap is scanned.
    gc.collect()
    gc.freeze()

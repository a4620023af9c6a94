"""When a tab's page is brought up to date."""

import time
from collections.abc import Callable

from bokeh.document import Document
from panel.io import hold
from panel.io.state import set_curdoc

from paretoscope_explorer import connection

TICK_SECONDS = 0.025
ABANDONED_SECONDS = 2.0


class Clock:
    """Calls `frame` under the document's lock: at once when woken, and then for as long as it returns True.

    Each tick is armed only when the last has ended, so a crowded server slows animations and keeps answering.
    """

    def __init__(
        self, document: Document, frame: Callable[[], bool], on_abandoned: Callable[[], None]
    ) -> None:
        self._document, self._frame, self._on_abandoned = document, frame, on_abandoned
        self._woken = True  # Panel drops changes that are made while the browser is still building the page.
        self._ticking = False
        self._last_seen = time.monotonic()

    def start(self) -> None:
        """Call when the browser has built the page."""
        connection.send_at_once(self._document)
        self._woken = False
        self.wake()

    def wake(self) -> None:
        if not self._woken and self._document.session_context is not None:
            self._woken = True
            self._document.add_next_tick_callback(lambda: self._run())

    def _tick(self) -> None:
        self._ticking = False
        self._run()

    def _run(self) -> None:
        if self._is_abandoned():
            self._on_abandoned()
        self._woken = True  # What this frame changes, it also draws.
        try:
            busy = connection.is_sending(self._document) or self._draw()
        finally:
            self._woken = False
        if busy and not self._ticking:
            self._ticking = True
            self._document.add_timeout_callback(lambda: self._tick(), int(1000 * TICK_SECONDS))

    def _draw(self) -> bool:
        with set_curdoc(self._document), hold(self._document):
            return self._frame()

    def _is_abandoned(self) -> bool:
        """Bokeh takes up to half a minute to discard a closed tab, and its work should not run that long."""
        if connection.is_connected(self._document):
            self._last_seen = time.monotonic()
        return time.monotonic() - self._last_seen > ABANDONED_SECONDS

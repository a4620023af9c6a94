"""When a tab's page is brought up to date."""

import time
from collections.abc import Awaitable, Callable

from bokeh.document import Document
from panel.io import hold

from paretoscope_explorer.runtime import internals

TICK_SECONDS = 0.025
LISTENING_SECONDS = 0.015
ABANDONED_SECONDS = 2.0


class Clock:
    """Calls `frame` under the document's lock: at once when woken, and then for as long as it returns True.

    Clicks come first on a crowded server. A tick is armed only when the last has ended, and after a frame of
    any tab, all ticks leave a pause in which the server hears and answers clicks.
    """

    _listening_until = 0.0

    def __init__(
        self, document: Document, frame: Callable[[], bool], on_abandoned: Callable[[], None]
    ) -> None:
        self._document, self._frame, self._on_abandoned = document, frame, on_abandoned
        self._woken = True  # Panel drops changes that are made while the browser is still building the page.
        self._ticking = False
        self._last_seen = time.monotonic()

    def start(self) -> None:
        """Call when the browser has built the page."""
        internals.send_at_once(self._document)
        self._woken = False
        self.wake()

    def wake(self) -> None:
        if not self._woken and self._document.session_context is not None:
            self._woken = True
            self._document.add_next_tick_callback(_on_the_loop(self._run))

    def _tick(self) -> None:
        self._ticking = False
        if time.monotonic() < Clock._listening_until:
            self._arm()
        else:
            self._run()

    def _run(self) -> None:
        if self._is_abandoned():
            self._on_abandoned()
        if internals.is_sending(self._document) or self._draw():
            self._arm()

    def _arm(self) -> None:
        if not self._ticking:
            self._ticking = True
            self._document.add_timeout_callback(_on_the_loop(self._tick), int(1000 * TICK_SECONDS))

    def _draw(self) -> bool:
        self._woken = True  # What this frame changes, it also draws.
        start = time.monotonic()
        try:
            with internals.as_current(self._document), hold(self._document):
                return self._frame()
        finally:
            self._woken = False
            end = time.monotonic()
            Clock._listening_until = end + min(end - start, LISTENING_SECONDS)

    def _is_abandoned(self) -> bool:
        """Bokeh takes up to half a minute to discard a closed tab, and its work should not run that long."""
        if internals.is_connected(self._document):
            self._last_seen = time.monotonic()
        return time.monotonic() - self._last_seen > ABANDONED_SECONDS


def _on_the_loop(callback: Callable[[], None]) -> Callable[[], Awaitable[None]]:
    """Bokeh 3.10 gives plain callbacks to threads, where tabs would only fight for the interpreter."""

    async def call() -> None:
        callback()

    return call

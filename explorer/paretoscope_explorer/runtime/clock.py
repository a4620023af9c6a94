"""When a tab's page is brought up to date."""

import random
import time
from collections.abc import Awaitable, Callable

from bokeh.document import Document
from panel.io import hold

from paretoscope_explorer.runtime import internals

TICK_SECONDS = 0.025
LISTENING_SECONDS = 0.005
ABANDONED_SECONDS = 2.0
Draw = Callable[[], bool]
_jitter = random.Random()  # In a notebook, the global generator is the user's.


class Clock:
    """Calls `answer` at once when woken, and then `frame` until it returns False, under the document's lock.

    Clicks come first on a crowded server. Only `answer` skips the queue, so it should leave all else to
    `frame`. A tick is armed only when the last has ended, and after a frame of any tab, all ticks leave a
    pause in which the server hears and answers clicks.
    """

    _listening_until = 0.0

    def __init__(
        self, document: Document, answer: Draw, frame: Draw, on_abandoned: Callable[[], None]
    ) -> None:
        self._document, self._on_abandoned = document, on_abandoned
        self._answer, self._frame = answer, frame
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
            self._document.add_next_tick_callback(_on_the_loop(lambda: self._run(self._answer)))

    def _tick(self) -> None:
        self._ticking = False
        if (pause := Clock._listening_until - time.monotonic()) > 0:
            # Tabs that all came back at one moment would leave the server idle until the next.
            self._arm(pause + TICK_SECONDS * _jitter.random())
        else:
            self._run(self._frame)

    def _run(self, draw: Draw) -> None:
        if self._is_abandoned():
            self._on_abandoned()
        if internals.is_sending(self._document) or self._draw(draw):
            self._arm()

    def _arm(self, seconds: float = TICK_SECONDS) -> None:
        if not self._ticking:
            self._ticking = True
            self._document.add_timeout_callback(_on_the_loop(self._tick), int(1000 * seconds))

    def _draw(self, draw: Draw) -> bool:
        self._woken = True  # What this frame changes, it also draws.
        start = time.monotonic()
        try:
            with internals.as_current(self._document), hold(self._document):
                return draw()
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

"""Background work for one browser tab."""

import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from paretoscope.errors import InputError
from paretoscope.runtime.threads import THREADS

LARGE_EDGES = 30_000
TURN_SECONDS = 0.05


def _give_way() -> None:
    """Lower this thread's priority, where threads have their own."""
    if sys.platform == "linux":
        os.nice(5)


Lane = ThreadPoolExecutor
# Jobs take turns in a lane, a few steps at a time. Small jobs are mostly Python, so more threads would only
# take the interpreter from the pages. Large ones have a lane apart, so that they never hold up small ones.
SMALL = Lane(2, "paretoscope-small")
LARGE = Lane(max(THREADS, 4), "paretoscope-large", _give_way)
QUICK = Lane(2, "paretoscope-quick")
"""For single short steps that answer a click."""
WAITING = Lane(64, "paretoscope-waiting")
"""For steps that only wait, as for another process."""

_log = logging.getLogger(__name__)
_END = object()


def lane_for(n_edges: int) -> Lane:
    return LARGE if n_edges > LARGE_EDGES else SMALL


def once(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """A job of one step."""
    yield function(*arguments)


@dataclass(eq=False)
class _Job:
    steps: Iterator[Any]
    lane: Lane
    on_step: Callable[[Any], object]
    on_done: Callable[[], object] | None
    on_error: Callable[[str], object]
    news: threading.Event
    stopped: threading.Event = field(default_factory=threading.Event)
    outcomes: deque[Any] = field(default_factory=deque)
    resumes_at: float = 0.0

    def advance(self) -> None:
        """Take one turn. It lasts a while, or a job of short steps would fall behind one of long steps."""
        until = time.monotonic() + TURN_SECONDS
        while not self.stopped.wait(self.resumes_at - time.monotonic()):
            try:
                outcome = next(self.steps, _END)
            except Exception as error:
                outcome = _Failure(explain(error))
            self.outcomes.append(outcome)
            self.news.set()
            if outcome is _END or isinstance(outcome, _Failure) or not threading.main_thread().is_alive():
                return
            if time.monotonic() > until:
                self.lane.submit(self.advance)
                return
        getattr(self.steps, "close", lambda: None)()


@dataclass(frozen=True)
class _Failure:
    message: str


def explain(error: Exception) -> str:
    """What to tell the user. Anything but bad input is a fault, and goes to the log too."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    _log.error("Unexpected failure", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's log has the details."


class Jobs:
    """Named generators, advanced in the background and heard from in the page's own thread."""

    def __init__(self, on_change: Callable[[], object], on_error: Callable[[str], object]) -> None:
        self._running: dict[str, _Job] = {}
        self._on_change = on_change
        self.complain = on_error
        self._news = threading.Event()

    @property
    def running(self) -> frozenset[str]:
        return frozenset(self._running)

    def start(
        self,
        name: str,
        steps: Iterable[Any],
        on_step: Callable[[Any], object],
        *,
        on_done: Callable[[], object] | None = None,
        on_error: Callable[[str], object] | None = None,
        lane: Lane = SMALL,
    ) -> None:
        """Replace the job of this name. `on_step` hears each value, and an error becomes a message.

        A stopped job is never heard from again, and its generator is closed when the step under way ends.
        """
        self.stop(name)
        job = _Job(iter(steps), lane, on_step, on_done, on_error or self.complain, self._news)
        self._running[name] = job
        lane.submit(job.advance)
        self._on_change()

    def stop(self, *names: str) -> None:
        for name in self.running.intersection(names):
            self._running.pop(name).stopped.set()
            self._on_change()

    def pause(self, name: str, seconds: float) -> None:
        """Have a job rest after the step under way."""
        if name in self._running:
            self._running[name].resumes_at = time.monotonic() + seconds

    def wait(self, seconds: float) -> None:
        """Block until there is something to deliver, for use without a page."""
        self._news.wait(seconds)

    def deliver(self) -> None:
        """Hand over what the jobs have made since the last call."""
        self._news.clear()
        for name, job in list(self._running.items()):
            for _ in range(len(job.outcomes)):
                if job.stopped.is_set():
                    break
                outcome = job.outcomes.popleft()
                if isinstance(outcome, _Failure):
                    self.stop(name)
                    job.on_error(outcome.message)
                elif outcome is _END:
                    self.stop(name)
                    if job.on_done is not None:
                        job.on_done()
                else:
                    job.on_step(outcome)

"""Spreading calls over the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

import numba

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS: int = vars(numba.config)["NUMBA_NUM_THREADS"]
"""Every core that the process may use, unless the environment variable NUMBA_NUM_THREADS says otherwise."""
_MOST_THREADS = 1024


class _Cores:
    """Hands work only to a core that is spare, so that nothing ever waits in a queue with its data."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._offers: dict[Iterator[Callable[[], None]], list[Future]] = {}
        self._spare = THREADS - 1
        # Threads start on demand. There are more than cores, because one that waits lends its core.
        self._pool = ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="paretoscope-kernel")

    def start(self, work: Callable[[], Outcome]) -> Future[Outcome] | None:
        """Begin the work on another core, or give None if all are busy."""
        with self._lock:
            return self._launch(work) if self._spare > 0 else None

    @contextmanager
    def offering(self, tasks: Iterator[Callable[[], None]]) -> Iterator[None]:
        """While the block lasts, each core that is or becomes spare takes a task. Then wait for those."""
        futures: list[Future] = []
        try:
            with self._lock:
                self._offers[tasks] = futures
            self._free(0)
            yield
        finally:
            with self._lock:
                del self._offers[tasks]
            if futures:
                self.wait(futures)
        for future in futures:
            future.result()

    def wait(self, futures: list[Future]) -> None:
        """Lend this thread's core until the futures are done."""
        self._free(1)
        try:
            wait(futures)
        finally:
            self._free(-1)

    def _launch(self, work: Callable[[], Outcome]) -> Future[Outcome]:
        self._spare -= 1

        def work_and_leave() -> Outcome:
            try:
                return work()
            finally:
                self._free(1)

        return self._pool.submit(work_and_leave)

    def _free(self, count: int) -> None:
        with self._lock:
            self._spare += count
            for tasks, futures in self._offers.items():
                while self._spare > 0 and (task := next(tasks, None)):
                    futures.append(self._launch(task))


_cores = _Cores()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Cores.__init__(_cores))


def parallel_map(function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Apply a function to each item on every spare core, and return the outcomes in order.

    The caller works too and never waits for a busy core, so calls may nest, and a huge job in one thread
    cannot hold up a small one in another.
    """
    remaining = iter(list(enumerate(items)))
    outcomes: dict[int, Outcome] = {}

    def work(*first: tuple[int, Item]) -> None:
        try:
            for position, item in chain(first, remaining):
                outcomes[position] = function(item)
        finally:
            deque(remaining, 0)  # After an error or an interrupt, leave the others nothing more to start.

    own = list(islice(remaining, 1))
    with _cores.offering(partial(work, first) for first in remaining):
        work(*own)
    return [outcomes[position] for position in range(len(outcomes))]


class Background(Generic[Outcome]):
    """Takes the steps of an iterator on a spare core, while the caller does something else."""

    def __init__(self, steps: Iterator[Outcome], before_any: Outcome) -> None:
        self.latest = before_any
        self._steps, self._halted = steps, False
        self._running: Future[None] | None = None

    def keep_going(self) -> None:
        """For as long as no core is spare, each call takes one step itself."""
        self._running = self._running or _cores.start(self._take_steps)
        if self._running is None:
            self.latest = next(self._steps, self.latest)

    def halt(self) -> None:
        """Let the step in hand be the last. The caller may take the rest once `join` returns."""
        self._halted = True

    def join(self) -> None:
        if self._running is not None:
            _cores.wait([self._running])
            self._running.result()

    def _take_steps(self) -> None:
        while not self._halted:
            try:
                self.latest = next(self._steps)
            except StopIteration:
                return

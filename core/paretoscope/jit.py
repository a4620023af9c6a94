"""How kernels are compiled, and the one thread pool that runs them.

Kernels are serial and release the GIL: numba's `parallel=True` aborts the process when two threads use it.
numba's cache misses edits to a callee in another file, so a kernel calls only into its own file and `rng`.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS: int = vars(numba.config)["NUMBA_NUM_THREADS"]
"""Every core that the process may use, unless the environment variable NUMBA_NUM_THREADS says otherwise."""
_MOST_THREADS = 1024
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function at its first call and keep the machine code on disk."""
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """A function for kernels to call. Having no entry from Python, it compiles in about half the time."""
    return register_jitable(**_OPTIONS)(function)


def is_cached(compiled: Any) -> bool:
    """Whether a kernel is loaded, or is on disk for this Python and no older than its source."""
    if compiled.signatures:
        return True
    source = Path(compiled.py_func.__code__.co_filename)
    indexes = f"{source.stem}.{compiled.__name__}-*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    written = [index.stat().st_mtime for index in Path(compiled.stats.cache_path).glob(indexes)]
    return max(written, default=0) >= source.stat().st_mtime


class _Cores:
    """Hands work only to a core that is spare, so that nothing ever waits in a queue with its data."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spare = THREADS - 1
        # Threads start on demand. There are more than cores, because one that waits lends its core.
        self._pool = ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="paretoscope-kernel")

    def start(self, work: Callable[[], Outcome]) -> Future[Outcome] | None:
        """Begin the work on another core, or give None if all are busy."""
        with self._lock:
            if self._spare <= 0:
                return None
            self._spare -= 1

        def work_and_leave() -> Outcome:
            try:
                return work()
            finally:
                self._free(1)

        return self._pool.submit(work_and_leave)

    def wait(self, futures: list[Future]) -> None:
        """Lend this thread's core until the futures are done."""
        self._free(1)
        try:
            wait(futures)
        finally:
            self._free(-1)

    def _free(self, count: int) -> None:
        with self._lock:
            self._spare += count


_cores = _Cores()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _Cores.__init__(_cores))


def parallel_map(function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Apply a function to each item on every spare core, and return the outcomes in order.

    The caller works too and never waits for a busy core, so calls may nest, and a huge job in one thread
    cannot hold up a small one in another.
    """
    numbered = list(enumerate(items))
    remaining = iter(numbered)
    outcomes: dict[int, Outcome] = {}
    helpers: list[Future] = []

    def work() -> None:
        for position, item in remaining:
            outcomes[position] = function(item)

    try:
        for position, item in remaining:
            # Asked anew for each item, because cores come free on the way.
            while position + len(helpers) + 1 < len(numbered) and (helper := _cores.start(work)):
                helpers.append(helper)
            outcomes[position] = function(item)
    finally:
        deque(remaining, 0)  # After an error or an interrupt, leave the helpers nothing more to start.
        if helpers:
            _cores.wait(helpers)
    for helper in helpers:
        helper.result()
    return [outcomes[position] for position in range(len(numbered))]


@contextmanager
def in_background(steps: Generator[None, None, Outcome]) -> Iterator[Callable[[], Outcome]]:
    """Work through a generator on a spare core, and give a function that fetches what it returns.

    If no core was spare, that function does the work itself. Leaving the block ends it at the next step.
    """
    abandoned = threading.Event()

    def work() -> Outcome:
        try:
            while not abandoned.is_set():
                next(steps)
        except StopIteration as end:
            return cast(Outcome, end.value)
        raise CancelledError

    future = _cores.start(work)
    try:
        yield lambda: work() if future is None else future.result()
    finally:
        abandoned.set()

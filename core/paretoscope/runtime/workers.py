"""Running tasks in local processes, which can be killed.

loky sends functions by value and never imports the caller's script again, so tasks may come from a notebook
or from a script with no `__main__` guard.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache, partial
from typing import Any

from paretoscope.errors import InputError
from paretoscope.runtime.tasks import CRASHED, TICK, Ended, Runner, Task, attempt, describe, pack

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
_living: set["Worker"] = set()
_exiting = threading.Event()


class Worker:
    """One single-threaded process, started when first needed. A `yielding` one has a lower priority.

    With `idle_seconds`, the process ends when it has waited so long for a task, until the next comes.
    """

    def __init__(self, yielding: bool = False, idle_seconds: float | None = None) -> None:
        self._yielding, self._idle_seconds = yielding, idle_seconds
        self._pool: Any = None  # One to itself, because a crash breaks a whole pool.
        self._turn = threading.Lock()

    def submit(self, task: Task) -> Future:
        """Start a task, in a new process if the last has died. `outcome_of` reads the future."""
        import loky

        if self._pool is not None:
            with suppress(BrokenExecutor):
                return self._pool.submit(attempt, pack(task))
            self.kill()
        self._pool = loky.ProcessPoolExecutor(
            1,
            timeout=self._idle_seconds,
            initializer=_become_worker,
            initargs=(os.getpid(), self._yielding),
            env=_ONE_THREAD,
        )
        _living.add(self)
        future = self._pool.submit(attempt, pack(task))
        _kill_workers_at_exit()
        return future

    def call(self, task: Task) -> Generator[None, None, Any]:
        """Yield while waiting for a turn and then for the outcome. Closing the generator kills the task."""
        while not self._turn.acquire(timeout=TICK):
            yield
        try:
            future = self.submit(task)
            while not wait([future], TICK).done:
                yield
        except BaseException:
            self.kill()
            raise
        finally:
            self._turn.release()
        outcome, error = outcome_of(future)
        if error is not None:
            raise InputError(error)
        return outcome

    def kill(self) -> None:
        _living.discard(self)
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=True)


def outcome_of(future: Future) -> tuple[Any, str | None]:
    """What a task returned, or what went wrong."""
    if error := future.exception():
        return None, CRASHED if isinstance(error, BrokenExecutor) else describe(error)
    return future.result()


class WarmPool:
    """One worker kept ready between studies, because a new process needs seconds to load its code."""

    def __init__(self, warm_up: Task) -> None:
        self._warm_up = warm_up
        self._ready: list[Worker] = []
        self._lock = threading.Lock()

    def take(self) -> Worker:
        with self._lock:
            return self._ready.pop() if self._ready else Worker()

    def refill(self, idle: list[Worker] | None = None) -> Future | None:
        """If none is ready, take one out of `idle`, or else start one and return its warming up."""
        with self._lock:
            if self._ready or _exiting.is_set():
                return None
            if idle:
                self._ready.append(idle.pop())
                return None
            self._ready.append(Worker())
            return self._ready[0].submit(self._warm_up)


def run_locally(
    tasks: Mapping[str, Task], workers: int | None = None, warm_pool: WarmPool | None = None
) -> Runner:
    """Run tasks in order, by default on one process for each core."""
    import loky

    waiting = deque(tasks.items())
    count = min(workers or loky.cpu_count(), len(tasks))
    idle = [Worker() if warm_pool is None else warm_pool.take() for _ in range(count)]
    busy: dict[Future, tuple[str, Worker]] = {}
    ended: list[Ended] = []
    try:
        while True:
            while waiting and idle:
                key, task = waiting.popleft()
                future = idle[0].submit(task)
                busy[future] = key, idle.pop(0)
            yield ended
            if not busy:
                return
            ended = []
            for future in wait(busy, TICK, FIRST_COMPLETED).done:
                key, worker = busy.pop(future)
                idle.append(worker)
                ended.append(Ended(key, *outcome_of(future)))
    finally:
        for _, worker in busy.values():
            worker.kill()
        if warm_pool is not None:
            warm_pool.refill(idle)
        for worker in idle:
            worker.kill()


@cache
def _kill_workers_at_exit() -> None:
    """loky sets an exit hook that waits for running tasks. Only a later hook of the same kind precedes it."""

    def kill_all() -> None:
        _exiting.set()
        for worker in list(_living):
            worker.kill()

    threading._register_atexit(kill_all)  # type: ignore[attr-defined]


def _become_worker(parent: int, yielding: bool) -> None:
    # Ctrl-C reaches every process of the terminal, but only the parent should act on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if yielding and hasattr(os, "nice"):
        os.nice(5)
    if hasattr(signal, "setitimer"):
        # A watching thread would wait for the GIL, which igraph can hold for hours; signals get through.
        signal.signal(signal.SIGALRM, partial(_leave_if_orphaned, parent))
        signal.setitimer(signal.ITIMER_REAL, 1, 1)


def _leave_if_orphaned(parent: int, *_: object) -> None:
    if os.getppid() != parent:
        os._exit(1)

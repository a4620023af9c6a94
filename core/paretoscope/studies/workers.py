"""Running tasks in local processes, which can be killed.

loky sends functions by value and never imports the caller's script again, so tasks may come from a notebook
or from a script with no `__main__` guard.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import cache, partial
from typing import Any

from paretoscope.studies.tasks import CRASHED, TICK, Ended, Runner, Task, attempt, describe, pack

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
_living: set["Worker"] = set()
_exiting = threading.Event()


class Worker:
    """One single-threaded process. It has a pool to itself, because a crash breaks a whole pool."""

    def __init__(self) -> None:
        import loky

        # Ctrl-C reaches every process of the terminal, but only the parent should act on it.
        self._pool = loky.ProcessPoolExecutor(
            1, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN), env=_ONE_THREAD
        )
        _living.add(self)

    def submit(self, task: Task) -> Future:
        """Raises `BrokenExecutor` if the process has died."""
        future = self._pool.submit(_attempt_as_child, pack(task), os.getpid())
        _kill_workers_at_exit()
        return future

    def kill(self) -> None:
        _living.discard(self)
        self._pool.shutdown(kill_workers=True)


class Standby:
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
    tasks: Mapping[str, Task], workers: int | None = None, standby: Standby | None = None
) -> Runner:
    """Run tasks in order, by default on one process for each core."""
    import loky

    waiting = deque(tasks.items())
    count = min(workers or loky.cpu_count(), len(tasks))
    idle = [Worker() if standby is None else standby.take() for _ in range(count)]
    busy: dict[Future, tuple[str, Worker]] = {}
    ended: list[Ended] = []
    try:
        while True:
            while waiting and idle:
                key, task = waiting[0]
                try:
                    busy[idle[0].submit(task)] = key, idle[0]
                except BrokenExecutor:
                    idle.pop(0).kill()
                    idle.append(Worker())
                else:
                    del waiting[0], idle[0]
            yield ended
            if not busy:
                return
            ended = []
            for future in wait(busy, TICK, FIRST_COMPLETED).done:
                key, worker = busy.pop(future)
                idle.append(worker)
                if error := future.exception():
                    ended.append(
                        Ended(key, None, CRASHED if isinstance(error, BrokenExecutor) else describe(error))
                    )
                else:
                    ended.append(Ended(key, *future.result()))
    finally:
        for _, worker in busy.values():
            worker.kill()
        if standby is not None:
            standby.refill(idle)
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


def _attempt_as_child(packed: bytes, parent: int) -> tuple[Any, str | None]:
    if hasattr(signal, "setitimer"):
        # A watching thread would wait for the GIL, which igraph can hold for hours; signals get through.
        signal.signal(signal.SIGALRM, partial(_leave_if_orphaned, parent))
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
    return attempt(packed)


def _leave_if_orphaned(parent: int, *_: object) -> None:
    if os.getppid() != parent:
        os._exit(1)

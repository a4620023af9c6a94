"""Running tasks on a Dask cluster."""

import multiprocessing
from collections import deque
from collections.abc import Mapping
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from paretoscope.errors import InputError
from paretoscope.runtime.tasks import CRASHED, TICK, Ended, Runner, Task, attempt, describe, pack
from paretoscope.runtime.workers import Worker, outcome_of

CONNECT_SECONDS = 10
IDLE_SECONDS = 30
"""A process on the cluster that has had nothing to do for so long ends."""
_idle: SimpleQueue[Worker] = SimpleQueue()


def run_on_cluster(tasks: Mapping[str, Task], scheduler: str) -> Runner:
    """Run tasks on the Dask cluster at an address. Closing withdraws them; Dask lets started ones end."""
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install distributed.") from None
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler!r}: {error}") from None
    waiting = deque(tasks.items())
    running: dict[distributed.Future, str] = {}
    done: SimpleQueue[distributed.Future] = SimpleQueue()
    try:
        while waiting or running:
            if client.status != "running":
                raise ConnectionError
            # Each task carries its network, so only enough are sent to keep every thread busy.
            room = 2 * sum(client.nthreads().values()) + 2
            while waiting and len(running) < room:
                key, task = waiting.popleft()
                future = client.submit(_attempt_apart, pack(task), pure=False)
                running[future] = key
                future.add_done_callback(done.put)
            try:
                futures = [done.get(timeout=TICK), *(done.get() for _ in range(done.qsize()))]
            except Empty:
                futures = []
            yield [Ended(running.pop(future), *_collect(future)) for future in futures]
    except OSError:
        raise InputError(f"The Dask scheduler at {scheduler!r} has gone. Finished runs are kept.") from None
    finally:
        client.close()


def _attempt_apart(packed: bytes) -> tuple[Any, str | None]:
    """On a Dask worker, give the task to a process of its own.

    In the worker's process, igraph would hold the GIL: the heartbeat would stop, so that the scheduler took
    the worker for dead, and the runs in other threads would count the wait as their own time.
    """
    # A daemon may have no children, lest they outlive it. Ours leave when their parent has gone.
    multiprocessing.current_process().daemon = False
    try:
        worker = _idle.get_nowait()
    except Empty:
        worker = Worker(idle_seconds=IDLE_SECONDS)
    try:
        outcome, crash = outcome_of(worker.submit(partial(attempt, packed)))
    finally:
        _idle.put(worker)
    return outcome if crash is None else (None, crash)


def _collect(future: Any) -> tuple[Any, str | None]:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return None, CRASHED
    except Exception as error:
        return None, describe(error)

"""Where tasks run: in local processes, or on a Dask cluster.

Both runners are generators. They yield the tasks that have just ended, or an empty list several times a
second, so that the caller can show progress; closing one stops its work.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, NamedTuple

from paretoscope.errors import InputError

if TYPE_CHECKING:
    import loky

Task = Callable[[], Any]
TICK = 0.1
"""The longest wait between two yields, in seconds."""
CONNECT_SECONDS = 10
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
_CRASHED = "The worker process died: it crashed, or ran out of memory."


class Ended(NamedTuple):
    key: str
    outcome: Any
    error: str | None


Runner = Generator[list[Ended], None, None]


def run_locally(tasks: Mapping[str, Task], workers: int | None = None) -> Runner:
    """Run tasks in order on single-threaded processes, by default one for each core.

    loky sends functions by value and never imports the caller's script again, so tasks may come from a
    notebook or an unguarded script. Each process has a pool to itself, because a crash breaks a whole pool.
    """
    import loky

    waiting = deque(tasks.items())
    idle = [_start_worker() for _ in range(min(workers or loky.cpu_count(), len(tasks)))]
    busy: dict[Future, tuple[str, loky.ProcessPoolExecutor]] = {}
    ended: list[Ended] = []
    try:
        while True:
            while waiting and idle:
                key, task = waiting.popleft()
                busy[_submit(idle[-1], task)] = key, idle[-1]
                idle.pop()
            yield ended
            if not busy:
                return
            ended = []
            for future in wait(busy, TICK, FIRST_COMPLETED).done:
                key, worker = busy.pop(future)
                error = future.exception()
                if isinstance(error, BrokenExecutor):
                    worker.shutdown(kill_workers=True)
                    worker = _start_worker()
                    ended.append(Ended(key, None, _CRASHED))
                else:
                    ended.append(Ended(key, *((None, _describe(error)) if error else future.result())))
                idle.append(worker)
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(kill_workers=True)


def run_on_cluster(tasks: Mapping[str, Task], scheduler: str) -> Runner:
    """Run tasks on the Dask cluster at an address. Closing withdraws them; Dask lets started ones end."""
    try:
        import distributed
    except ImportError:
        raise InputError("A scheduler needs Dask: pip install 'paretoscope[dask]'.") from None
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
                raise InputError(f"The Dask scheduler at {scheduler!r} has gone. Finished runs are kept.")
            # Each task carries its network, so only enough are sent to keep every thread busy.
            room = 2 * sum(client.nthreads().values()) + 2
            while waiting and len(running) < room:
                key, task = waiting.popleft()
                future = client.submit(_attempt, _pack(task), pure=False)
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


def _collect(future: Any) -> tuple[Any, str | None]:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return None, _CRASHED
    except Exception as error:
        return None, _describe(error)


def _start_worker() -> "loky.ProcessPoolExecutor":
    import loky

    # Ctrl-C reaches every process of the terminal, but only the parent should act on it.
    return loky.ProcessPoolExecutor(
        1, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN), env=_ONE_THREAD
    )


def _submit(worker: "loky.ProcessPoolExecutor", task: Task) -> Future:
    try:
        return worker.submit(_attempt_as_child, _pack(task), os.getpid())
    except BrokenExecutor as error:  # Killed from outside while idle.
        future: Future = Future()
        future.set_exception(error)
        return future


def _pack(task: Task) -> bytes:
    """Tasks travel as bytes, so that one whose module a worker lacks fails alone and says why."""
    import cloudpickle

    return cloudpickle.dumps(task)


def _attempt(packed: bytes) -> tuple[Any, str | None]:
    import cloudpickle

    try:
        return cloudpickle.loads(packed)(), None
    except (Exception, SystemExit) as error:
        return None, _describe(error)


def _attempt_as_child(packed: bytes, parent: int) -> tuple[Any, str | None]:
    if hasattr(signal, "setitimer"):
        # A watching thread would wait for the GIL, which igraph can hold for hours; signals get through.
        signal.signal(signal.SIGALRM, partial(_leave_if_orphaned, parent))
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
    return _attempt(packed)


def _leave_if_orphaned(parent: int, *_: object) -> None:
    if os.getppid() != parent:
        os._exit(1)


def _describe(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"

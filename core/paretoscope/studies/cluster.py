"""Running tasks on a Dask cluster."""

from collections import deque
from collections.abc import Mapping
from queue import Empty, SimpleQueue
from typing import Any

from paretoscope.errors import InputError
from paretoscope.runtime.tasks import CRASHED, TICK, Ended, Runner, Task, attempt, describe, pack

CONNECT_SECONDS = 10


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
                future = client.submit(attempt, pack(task), pure=False)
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
        return None, CRASHED
    except Exception as error:
        return None, describe(error)

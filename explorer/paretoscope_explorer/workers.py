"""Calls that hold the interpreter for long, made in a process that can be killed."""

from collections.abc import Callable, Iterator
from concurrent.futures import wait
from typing import Any


def in_process(*calls: Callable[[], Any]) -> Iterator[Any]:
    """Yield each outcome in turn, and None while waiting. Closing the generator kills the process."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(1)
    try:
        for call in calls:
            future = executor.submit(call)
            while not wait([future], timeout=0.2).done:
                yield None
            yield future.result()
    finally:
        executor.shutdown(kill_workers=True)

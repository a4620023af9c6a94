"""What local workers and a Dask cluster have in common.

Their runners are generators. They yield the tasks that have just ended, or an empty list several times a
second, so that the caller can show progress; closing one stops its work.
"""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from paretoscope.errors import InputError

Task = Callable[[], Any]
TICK = 0.1
"""The longest wait between two yields, in seconds."""
CRASHED = "The worker process died: it crashed, or ran out of memory."


class Ended(NamedTuple):
    key: str
    outcome: Any
    error: str | None


Runner = Generator[list[Ended], None, None]


def pack(task: Task) -> bytes:
    """Tasks travel as bytes, so that one whose module a worker lacks fails alone and says why."""
    import cloudpickle

    return cloudpickle.dumps(task)


def attempt(packed: bytes) -> tuple[Any, str | None]:
    """A task's outcome, or what went wrong."""
    import cloudpickle

    try:
        return cloudpickle.loads(packed)(), None
    except (Exception, SystemExit) as error:
        return None, describe(error)


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"

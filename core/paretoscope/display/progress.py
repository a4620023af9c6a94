"""A line of progress, for calls that turn out to be long."""

import sys
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

from paretoscope.presenting import in_notebook
from paretoscope.result import Result
from paretoscope.run import Run, Stage

Step = TypeVar("Step")
SILENT_SECONDS = 2.0
TICK_SECONDS = 0.5


def conclude(run: Run) -> Result:
    result = last_step(
        run.steps(), Stage.SEARCHING, lambda step: f"{step.stage}, generation {step.history[-1].generation:,}"
    ).result
    assert result is not None
    return result


def last_step(steps: Iterable[Step], task: str, describe: Callable[[Step], str]) -> Step:
    """Take every step. Only a terminal or a notebook hears of them, and the line goes when they end."""
    from tqdm import tqdm

    # A notebook paints standard error red.
    stream = sys.stdout if in_notebook() else sys.stderr
    watched = in_notebook() or (stream is not None and stream.isatty())
    look = "{desc} [{elapsed}]"
    with tqdm(
        desc=task,
        file=stream,
        bar_format=look,
        delay=SILENT_SECONDS,
        leave=False,
        miniters=0,
        disable=not watched,
    ) as line:
        ended = threading.Event()

        def tick() -> None:
            """One step can be long, above all a first one that compiles."""
            while watched and not ended.wait(TICK_SECONDS):
                line.update(0)

        (clock := threading.Thread(target=tick, daemon=True)).start()
        try:
            for step in steps:
                line.set_description_str(describe(step), refresh=False)
        finally:
            ended.set()
            clock.join()
    return step

"""Calls that hold the interpreter for long, made in a process that can be killed."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

POLL_SECONDS = 0.2


class Worker:
    """One process at a time, kept between calls because starting it takes seconds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._pipe: Any = None

    def call(self, function: Callable[[], Any]) -> Generator[None, None, Any]:
        """Yield while waiting, and return the outcome. Closing the generator kills the call."""
        while not self._lock.acquire(timeout=POLL_SECONDS):
            yield
        try:
            if self._process is None:
                self._start()
            self._pipe.send(function)
            while not self._pipe.poll(POLL_SECONDS):
                yield
            outcome = self._pipe.recv()
        except BaseException:
            self._kill()
            raise
        finally:
            self._lock.release()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        process = context.Process(target=_serve, args=[other_end], daemon=True)
        process.start()
        other_end.close()
        self._process = process

    def _kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process.
    if hasattr(os, "nice"):
        os.nice(5)
    with suppress(EOFError, ConnectionError):
        while True:
            function = pipe.recv()
            try:
                outcome = function()
            except Exception as error:
                outcome = error
            pipe.send(outcome)

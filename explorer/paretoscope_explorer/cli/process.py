"""What a command has from its process: two streams, which can fail, and signals."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from paretoscope.errors import InputError

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def write_output(text: str) -> None:
    """All of it or an error. It goes as UTF-8 bytes, so that neither the locale nor Windows changes it."""
    if sys.stdout is None:
        raise InputError("Cannot write the output: standard output is closed.")
    data = memoryview(text.encode(errors="replace"))
    try:
        while data:  # An unbuffered stream may take only a part, and say so only by this count.
            data = data[sys.stdout.buffer.write(data) or 0 :]
        sys.stdout.buffer.flush()
    except OSError as error:
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"The output is incomplete: {error.strerror}.") from None


def tell(*lines: object, end: str = "\n") -> None:
    """Write to standard error. A log that cannot be written is no reason to lose the work."""
    try:
        for line in lines if sys.stderr else ():
            print(line, end=end, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def printable(text: object) -> str:
    """Without the control characters by which a name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def _discard(stream: TextIO) -> None:
    """Python would otherwise fail again at exit, on what is left in the buffer."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), stream.fileno())


class Terminated(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Take SIGTERM, and the closing of the terminal, as Ctrl-C: `finally` blocks run."""

    def interrupt(number: int, _frame: object) -> None:
        if not isinstance(sys.exception(), Terminated):  # `timeout`, for one, signals twice.
            raise Terminated(number)

    # `nohup` has asked for its signal to be ignored.
    taken = [number for number in _ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)

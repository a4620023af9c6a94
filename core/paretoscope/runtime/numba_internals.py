"""Every use of a name that numba does not promise. Without one, only a start is slower."""

import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any


def compiler_lock() -> AbstractContextManager:
    """What a thread holds while it compiles a kernel or loads one."""
    try:
        from numba.core.compiler_lock import global_compiler_lock
    except ImportError:
        return nullcontext()
    return global_compiler_lock


class _ForgivingCache:
    """numba's cache of one kernel, except that a file that cannot be read or written is only a miss."""

    def __init__(self, cache: Any) -> None:
        self._cache = cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return self._cache.load_overload(*arguments)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self._cache.flush()  # Saving reads the index too.
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(Exception):
            self._cache.save_overload(*arguments)


def cache_if_possible(kernel: Any) -> None:
    """numba raises RuntimeError where it can write to no folder, and with its JIT off there is no cache."""
    with suppress(RuntimeError, AttributeError):
        kernel.enable_caching()
        kernel._cache = _ForgivingCache(kernel._cache)


def is_cached(kernel: Any) -> bool:
    """Whether a kernel is loaded, or is on disk for this Python and no older than its source.

    If numba no longer tells, or has no folder, the kernel counts as cached: it is compiled at its first call.
    """
    try:
        loaded, folder, code = kernel.signatures, Path(kernel.stats.cache_path), kernel.py_func.__code__
    except (AttributeError, TypeError):
        return True
    source = Path(code.co_filename)
    indexes = f"{source.stem}.{code.co_name}-*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    written = (index.stat().st_mtime for index in folder.glob(indexes))
    return bool(loaded) or max(written, default=0) >= source.stat().st_mtime

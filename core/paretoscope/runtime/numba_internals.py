"""Every use of a name that numba does not promise. Without one, only a first start is slower."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any


def compiler_lock() -> AbstractContextManager:
    """What a thread holds while it compiles a kernel or loads one."""
    try:
        from numba.core.compiler_lock import global_compiler_lock
    except ImportError:
        return nullcontext()
    return global_compiler_lock


def is_cached(kernel: Any) -> bool:
    """Whether a kernel is loaded, or is on disk for this Python and no older than its source.

    If numba no longer tells, every kernel counts as cached, and is compiled at its first call.
    """
    try:
        loaded, folder, code = kernel.signatures, Path(kernel.stats.cache_path), kernel.py_func.__code__
    except AttributeError:
        return True
    source = Path(code.co_filename)
    indexes = f"{source.stem}.{code.co_name}-*.py{sys.version_info.major}{sys.version_info.minor}.nbi"
    written = (index.stat().st_mtime for index in folder.glob(indexes))
    return bool(loaded) or max(written, default=0) >= source.stat().st_mtime

"""How kernels are compiled.

Kernels are serial and release the GIL: numba's `parallel=True` aborts the process when two threads use it.
numba's cache misses edits to a callee in another file, so a kernel calls only into its own file, `rng`,
`prefetch` and `lanes`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from paretoscope.runtime.numba_internals import cache_if_possible

Function = TypeVar("Function", bound=Callable[..., object])
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function at its first call and keep the machine code on disk, if the disk allows."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    cache_if_possible(compiled)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """A function for kernels to call. Having no entry from Python, it compiles in about half the time."""
    return register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A subroutine with one caller. Pasted into that, it is compiled once and not twice."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))

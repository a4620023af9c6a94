"""The first compilation, shared out among the cores.

numba compiles one function at a time in a process, so other processes fill its cache on disk. Each part below
calls one group of kernels on a tiny network, with the types of a real run, in this one thread: another
would wait for the compiler's lock for ever.
"""

import gc
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import chain
from subprocess import DEVNULL, PIPE
from typing import NamedTuple

import numpy as np

from paretoscope.choosing import blockmodel
from paretoscope.choosing.resampling import resampled
from paretoscope.choosing.rewiring import null_network
from paretoscope.choosing.triangles import closed_walks
from paretoscope.layout import kernels as layout_kernels
from paretoscope.layout import positions
from paretoscope.network.build import build_network
from paretoscope.network.network import Network
from paretoscope.objectives import kernels as objective_kernels
from paretoscope.objectives.table import score_labels
from paretoscope.partitions.agreement import agreement, rand_indices
from paretoscope.partitions.numbering import by_size
from paretoscope.runtime.numba_internals import compiler_lock, is_cached
from paretoscope.runtime.threads import THREADS
from paretoscope.search import locus, moves

COMPILING = "Compiling for this machine, once only. It can take half a minute."
# A helper's input is a pipe from its parent, which closes however the parent ends.
_LEAVE_WITH_PARENT = (
    "import os, threading; threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()"
)
_NO_COLLECTING = "import gc; gc.disable()"
_NODES = 64
_HALVES = np.arange(_NODES, dtype=np.int32) // (_NODES // 2)


def _searching(ring: Network) -> None:
    moves.connected_pieces(ring.graph, _HALVES)
    moves.pair_up_singletons(ring.graph, _HALVES.copy())
    moves.aggregate(ring.graph, ring.graph.strengths, _HALVES, 2, 0.0)
    moves.louvain(ring.graph, 1.0, 1.0, 0)
    moves.settle_nodes(ring.graph, 1.0, _HALVES, 1.0, 0)
    moves.leiden(ring.graph, 1.0, _HALVES, 0)
    moves.descend(resampled(ring.graph, 0), np.ones(1), 1.0, 0.0, 0)


def _scoring(ring: Network) -> None:
    rand_indices(_HALVES[None], _HALVES[None])
    score_labels(ring, by_size(_HALVES), "mean")


def _chance(ring: Network) -> None:
    null_network(replace(ring, weights=np.arange(1.0, _NODES + 1)), "degrees", 0)
    closed_walks(ring.graph, ring.graph.strengths, np.zeros(_NODES), 1, 0)
    locus.random_partitions(ring.graph, np.zeros(1, np.int64), multiscale=True)


def _model(ring: Network) -> None:
    blocks, costs = blockmodel.count_blocks(ring.graph, _HALVES), blockmodel.Costs(1.0, 1.0, 1.0, 1.0)
    blockmodel.fit(blocks, costs)
    blockmodel.clustering(ring.graph, _HALVES, blocks, 0)
    singletons = blockmodel.count_blocks(ring.graph, np.arange(_NODES, dtype=np.int32))
    blockmodel.best_merges(ring.graph._replace(weights=np.ones(2 * _NODES)), singletons, costs)
    blockmodel.sample(ring.graph, _HALVES.copy(), blocks, 1.0, 1, blockmodel.no_votes(0), 0)


def _showing(ring: Network) -> None:
    agreement(_HALVES, np.roll(_HALVES, 1))
    positions(ring)


class Part(NamedTuple):
    exercise: Callable[[Network], object]
    last_kernel: object
    """Once this is cached, all of the part is."""
    seconds: float
    """About how long it takes to compile."""


_PARTS = {
    "searching": Part(_searching, moves.descend, 6),
    "scoring": Part(_scoring, objective_kernels.score_rows, 4),
    "chance": Part(_chance, locus.decode, 2.5),
    "model": Part(_model, blockmodel.sample, 2),
    "showing": Part(_showing, layout_kernels.move, 2.4),
}
EXPLORING = tuple(_PARTS)
DETECTING = EXPLORING[:4]


def uncompiled(parts: Iterable[str] = DETECTING) -> list[str]:
    """The parts that a first run would wait for."""
    return [name for name in parts if not is_cached(_PARTS[name].last_kernel)]


@cache
def compile_kernels(parts: tuple[str, ...] = DETECTING) -> None:
    """Compile one share and load the helpers', or compile here too whatever they have not yet made."""
    # Other threads that need a kernel wait for this lock, and then find it in the cache.
    with compiler_lock(), ExitStack() as stack:
        own, *others = _shares(uncompiled(parts))
        if own and gc.isenabled():  # Compiling makes many objects and little garbage.
            gc.disable()
            stack.callback(gc.enable)
        for names in filter(None, others):
            code = f"{_LEAVE_WITH_PARENT}; {_NO_COLLECTING}; import {__name__} as it; it.exercise({names})"
            command = [sys.executable, "-P", "-c", code]
            helper = stack.enter_context(
                subprocess.Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL)
            )
            stack.callback(helper.kill)
        exercise(chain(own, *others))


def _shares(names: list[str]) -> list[list[str]]:
    """The longest part first, each to the core that has the least so far."""
    shares: list[list[str]] = [[] for _ in range(THREADS)]
    for name in sorted(names, key=lambda name: -_PARTS[name].seconds):
        min(shares, key=lambda share: sum(_PARTS[each].seconds for each in share)).append(name)
    return shares


def exercise(names: Iterable[str]) -> None:
    """Compile or load these parts in this process."""
    for name in names:
        nodes = np.arange(_NODES)
        _PARTS[name].exercise(build_network(range(_NODES), nodes, np.roll(nodes, 1)))
